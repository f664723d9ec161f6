// Scalar in code that was written for double.
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <numeric>

#include "support/tensors.hpp"

using namespace support;
using sb::Scalar;

namespace {

// NOLINTBEGIN(misc-unused-using-decls): they serve double

template <class T>
T smooth_functions(const T& x, const T& y) {
  using std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh, std::cbrt;
  using std::cos, std::cosh, std::erf, std::erfc, std::exp, std::exp2, std::expm1, std::hypot;
  using std::lgamma, std::log, std::log10, std::log1p, std::log2, std::pow, std::sin, std::sinh;
  using std::sqrt, std::tan, std::tanh, std::tgamma;
  const T circular = sin(x) + cos(y) + tan(x) + asin(x) + 2 * acos(x) + atan(y);
  const T hyperbolic = sinh(x) + cosh(y) + tanh(x) + asinh(y) + acosh(y) + atanh(x);
  const T powers = exp(x) + exp2(y) + expm1(x) + sqrt(y) + cbrt(x);
  const T logarithms = log(x) + log2(y) + log10(x) + log1p(y);
  const T special = erf(x) + erfc(y) + lgamma(x) + tgamma(y);
  const T pairs = pow(x, y) + pow(2, x) + pow(y, 3) + pow(x, 0.5F) + atan2(x, y) + atan2(1, y) +
                  hypot(x, 2.0) + hypot(x, y, 1);
  return circular + hyperbolic + powers + logarithms + special + pairs;
}

template <class T>
T piecewise_functions(const T& x, const T& y) {
  using std::abs, std::ceil, std::clamp, std::copysign, std::fabs, std::fdim, std::floor, std::fma;
  using std::fmax, std::fmin, std::fmod, std::frexp, std::ldexp, std::lerp, std::logb, std::max;
  using std::min, std::modf, std::nearbyint, std::nextafter, std::remainder, std::remquo;
  using std::rint, std::round, std::scalbln, std::trunc;
  int bits = 0;
  T whole = 0;
  const T steps = floor(y) + ceil(y) + round(y) + trunc(y) + rint(y) + nearbyint(y) + logb(y);
  const T rests =
      fmod(y, x) + fmod(5, y) + remainder(y, x) + remquo(y, 0.5, &bits) + modf(y, &whole);
  const T choices = fmax(x, 0) + fmin(2.0, y) + fdim(y, 1) + max(x, 0.0) + min(2.0, y) + max(x, y) +
                    clamp(x, 0.0, 1.0) + std::min(x, y);
  const T parts = abs(-x) + fabs(y) + copysign(x, -1) + ldexp(x, 3) + scalbln(y, -1) +
                  frexp(y, &bits) + nextafter(x, 1);
  const std::array terms{x * steps, y * rests, x * choices, y * parts, fma(x, y, 1), lerp(x, y, x)};
  return std::accumulate(terms.begin(), terms.end(), T(0));
}

template <class T>
std::vector<long long> answers(const T& x) {
  using std::fpclassify, std::ilogb, std::isfinite, std::isgreater, std::isinf, std::islessequal;
  using std::isnan, std::isnormal, std::isunordered, std::llrint, std::lround, std::signbit;
  return {fpclassify(x),     isfinite(x),
          isinf(x),          isnan(x),
          isnormal(x),       signbit(x),
          isgreater(x, 1),   islessequal(1.0, x),
          isunordered(x, x), isnormal(x) ? ilogb(x) + lround(x) + llrint(x) : 0};
}

// NOLINTEND(misc-unused-using-decls)

/// Holds the value, gradient and Hessian on Scalars against the same code on doubles.
void check_against_doubles(auto f) {
  const double x = 0.3;
  const double y = 1.7;
  const auto objective = [&](const Tensor& v) { return f(v(0), v(1)); };
  const double h = 1e-4;
  const auto at = [&](int i, int j) { return f(x + i * h, y + j * h); };
  const double mixed = (at(1, 1) - at(1, -1) - at(-1, 1) + at(-1, -1)) / 4;
  const Array slopes{at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1)};
  const Array bends{{at(1, 0) - 2 * at(0, 0) + at(-1, 0), mixed},
                    {mixed, at(0, 1) - 2 * at(0, 0) + at(0, -1)}};
  BOOST_TEST(near(objective(Array{x, y}), f(x, y)));
  BOOST_TEST(near(sb::grad(objective, Array{x, y}), slopes / (2 * h), 1e-6));
  BOOST_TEST(near(sb::hessian(objective, Array{x, y}), bends / (h * h), 1e-5, 1));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(scalar_math)

BOOST_AUTO_TEST_CASE(cmath_is_found_beside_the_standard_functions) {
  check_against_doubles([](auto x, auto y) { return smooth_functions(x, y); });
  check_against_doubles([](auto x, auto y) { return piecewise_functions(x, y); });
}

BOOST_AUTO_TEST_CASE(a_variable_answers_questions_like_a_double) {
  for (const double value : {0.0, -2.5, 1e-310, inf, not_a_number}) {
    const auto objective = [&](Scalar x) {
      BOOST_TEST(answers(x) == answers(value));
      return x;
    };
    BOOST_TEST(sb::grad(objective, value) == 1);
  }
}

BOOST_AUTO_TEST_CASE(an_odeint_stepper_is_differentiated_as_it_is) {
  using State = std::vector<Scalar>;
  const auto decayed = [](Scalar rate) {
    boost::numeric::odeint::runge_kutta4<State> stepper;
    State state{2};
    for (int i = 0; i < 100; ++i) {
      stepper.do_step([&](const State& y, State& slope, double) { slope[0] = -rate * y[0]; }, state,
                      0.01 * i, 0.01);
    }
    return state[0];
  };
  BOOST_TEST(near(sb::grad(decayed, 0.5), -2 * std::exp(-0.5), 1e-9));
}

BOOST_AUTO_TEST_SUITE_END()
