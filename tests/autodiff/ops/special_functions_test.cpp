// Values, slopes and curvatures over the whole range of numbers. The right ones are closed forms in
// long double, from the C library and Boost.Math, or figures from mpmath.
#include <boost/math/special_functions/digamma.hpp>
#include <numbers>
#include <switchback/ops/likelihood_terms.hpp>

#include "autodiff/ops/op_examples.hpp"
#include "autodiff/ops/probes.hpp"
#include "support/instruction_sets.hpp"

using namespace support;
using sb::Scalar;

namespace {

using Wide = long double;
using P = const Params&;
using X = const Tensor&;

const AddOpExamples examples{
    {"asin", [](P p) { return 0.7 * asin(p["a"] - 0.8); }},
    {"acos", [](P p) { return acos(p["a"] - 0.8); }},
    {"tan", [](P p) { return tan(p["a"] - 0.8); }},
    {"atanh", [](P p) { return atanh(p["a"] - 0.8); }},
    {"acosh", [](P p) { return acosh(p["a"] + 1); }},
    {"logit", [](P p) { return logit(p["a"] / 2); }},
    {"polygamma", [](P p) { return polygamma(2, p["a"] + 1); }},
    {"factorial_rest", [](P p) { return sb::detail::factorial_rest(p["a"] * 10); }}};

/// A value and its first two derivatives.
using Jet = std::array<Wide, 3>;

struct Unary {
  template <class Generic>
  Unary(std::string_view name, Generic ours, Jet (*exact)(Wide))
      : name(name), of_tensor(ours), of_scalar(ours), exact(exact) {}

  std::string_view name;
  Tensor (*of_tensor)(Tensor);
  Scalar (*of_scalar)(Scalar);
  Jet (*exact)(Wide);
};

constexpr Wide wide_nan = std::numeric_limits<Wide>::quiet_NaN();
constexpr Wide ln2 = std::numbers::ln2_v<Wide>;
constexpr Wide root2 = std::numbers::sqrt2_v<Wide>;

Jet scaled(Wide factor, const Jet& jet) {
  return {factor * jet[0], factor * jet[1], factor * jet[2]};
}

Jet log_jet(Wide x) {
  return x < 0 ? Jet{wide_nan, wide_nan, wide_nan} : Jet{std::log(x), 1 / std::abs(x), -1 / x / x};
}

/// For a slope of sign / sqrt(square), where `square` has the slope 2 `half`.
Jet root_jet(Wide value, Wide sign, Wide square, Wide half) {
  const Wide slope = std::isnan(value) ? value : sign / std::sqrt(square);
  return {value, slope, -slope * half / square};
}

/// For a slope of 1 / divisor.
Jet quotient_jet(Wide value, Wide divisor, Wide divisor_slope) {
  const Wide slope = std::isnan(value) ? value : 1 / std::abs(divisor);
  return {value, slope, -slope * slope * divisor_slope};
}

Jet erfc_jet(Wide x) {
  const Wide slope = -2 * std::numbers::inv_sqrtpi_v<Wide> * std::exp(-x * x);
  return {std::erfc(x), slope, -2 * x * slope};
}

Wide logistic(Wide x) {
  return 1 / (1 + std::exp(-x));
}

// clang-format off
const std::array<Unary, 19> functions{{
    {"tan", [](auto x) { return tan(x); }, [](Wide x) {
      const Wide y = std::tan(x);
      return Jet{y, 1 + y * y, 2 * y * (1 + y * y)}; }},
    {"asin", [](auto x) { return asin(x); }, [](Wide x) {
      return root_jet(std::asin(x), 1, (1 - x) * (1 + x), -x); }},
    {"acos", [](auto x) { return acos(x); }, [](Wide x) {
      return root_jet(std::acos(x), -1, (1 - x) * (1 + x), -x); }},
    {"atan", [](auto x) { return atan(x); }, [](Wide x) {
      return quotient_jet(std::atan(x), 1 + x * x, 2 * x); }},
    {"sinh", [](auto x) { return sinh(x); }, [](Wide x) {
      return Jet{std::sinh(x), std::cosh(x), std::sinh(x)}; }},
    {"cosh", [](auto x) { return cosh(x); }, [](Wide x) {
      return Jet{std::cosh(x), std::sinh(x), std::cosh(x)}; }},
    {"asinh", [](auto x) { return asinh(x); }, [](Wide x) {
      return root_jet(std::asinh(x), 1, 1 + x * x, x); }},
    {"acosh", [](auto x) { return acosh(x); }, [](Wide x) {
      return root_jet(std::acosh(x), 1, (x - 1) * (x + 1), x); }},
    {"atanh", [](auto x) { return atanh(x); }, [](Wide x) {
      return quotient_jet(std::atanh(x), (1 - x) * (1 + x), -2 * x); }},
    {"cbrt", [](auto x) { return cbrt(x); }, [](Wide x) {
      const Wide y = std::cbrt(x);
      const Wide slope = x == 0 ? wide_nan : 1 / (3 * y * y);
      return Jet{y, slope, -2 * slope / (3 * x)}; }},
    {"expm1", [](auto x) { return expm1(x); }, [](Wide x) {
      return Jet{std::expm1(x), std::exp(x), std::exp(x)}; }},
    {"exp2", [](auto x) { return exp2(x); }, [](Wide x) {
      return scaled(std::exp2(x), {1, ln2, ln2 * ln2}); }},
    {"log2", [](auto x) { return log2(x); }, [](Wide x) {
      return scaled(1 / ln2, log_jet(x)); }},
    {"log10", [](auto x) { return log10(x); }, [](Wide x) {
      return scaled(std::numbers::log10e_v<Wide>, log_jet(x)); }},
    {"log_sigmoid", [](auto x) { return log_sigmoid(x); }, [](Wide x) {
      const Wide y = x < -1e3 ? x : -std::log1p(std::exp(-x));
      return Jet{y, logistic(-x), -logistic(x) * logistic(-x)}; }},
    {"logit", [](auto x) { return logit(x); }, [](Wide x) {
      const Wide y = x < 0.25 ? std::log(x / (1 - x)) : 2 * std::atanh(2 * x - 1);
      return quotient_jet(y, x * (1 - x), 1 - 2 * x); }},
    {"erf", [](auto x) { return erf(x); }, [](Wide x) {
      return Jet{std::erf(x), -erfc_jet(x)[1], -erfc_jet(x)[2]}; }},
    {"erfc", [](auto x) { return erfc(x); }, erfc_jet},
    {"normal_cdf", [](auto x) { return normal_cdf(x); }, [](Wide x) {
      const Jet jet = erfc_jet(-x / root2);
      return Jet{jet[0] / 2, -jet[1] / (2 * root2), jet[2] / 4}; }}}};
// clang-format on

/// The elementwise derivative of `function`.
template <class Function>
auto slope_of(Function function) {
  return [function](X x) { return sb::grad([&](X at) { return sum(function(at)); }, x); };
}

template <class T>
Tensor tensor_of(const std::vector<T>& values) {
  return Tensor::generate<T>({values.size()},
                             [&](auto out) { std::ranges::copy(values, out.begin()); });
}

/// Whether `got` is within `units` in the last place of exact(x), wherever x is `included`.
template <class T>
Verdict agrees(
    const Tensor& got, const std::vector<T>& x, const std::function<Wide(Wide)>& exact,
    double units, const std::function<bool(Wide)>& included = [](Wide) { return true; }) {
  using Limits = std::numeric_limits<T>;
  const Array ours = got.array();
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto want = static_cast<double>(static_cast<T>(exact(x[i])));
    const double room = units * Limits::epsilon() * std::max<double>(std::abs(want), Limits::min());
    const bool is_close = std::isfinite(want) && std::abs(ours[i] - want) <= room;
    const bool is_same = ours[i] == want || (std::isnan(ours[i]) && std::isnan(want));
    if (!is_close && !is_same && included(x[i])) {
      return failure(fmt::format("at {} it is {}, not {}", x[i], ours[i], want));
    }
  }
  return true;
}

template <class T>
void check_jets() {
  const std::vector<T> x = probes<T>();
  for (const Unary& f : functions) {
    const auto part = [&](std::size_t k) { return [&f, k](Wide at) { return f.exact(at)[k]; }; };
    const auto is_normal = [&](Wide at) {
      return std::isnormal(static_cast<T>(at)) && std::isnormal(static_cast<T>(f.exact(at)[1]));
    };
    // Further out, products on the way leave the range; near 1/2, logit's curvature is about 0.
    const auto has_curvature = [&](Wide at) {
      return is_normal(at) && std::abs(at) < 1e15 && std::abs(at) > 1e-15 &&
             std::abs(at - 0.5) > 0.05;
    };
    const auto has_slope = [](Wide at) {
      return std::fpclassify(static_cast<T>(at)) != FP_SUBNORMAL;
    };
    BOOST_TEST_CONTEXT(f.name << " in " << sb::dtype_of<T>) {
      BOOST_TEST(agrees(f.of_tensor(tensor_of(x)), x, part(0), 5));
      BOOST_TEST(agrees(slope_of(f.of_tensor)(tensor_of(x)), x, part(1), 6, has_slope));
      BOOST_TEST(
          agrees(slope_of(slope_of(f.of_tensor))(tensor_of(x)), x, part(2), 24, has_curvature));
    }
  }
}

template <class T>
void check_gamma() {
  const std::vector<T> x = probes<T>();
  const auto exact_digamma = [](Wide at) {
    return at > 0 && std::isfinite(at) ? boost::math::digamma(at) : at;
  };
  const auto is_positive = [](Wide at) { return at > 0; };
  BOOST_TEST(
      agrees(lgamma(tensor_of(x)), x, [](Wide at) { return std::lgamma(at); }, 8, is_positive));
  BOOST_TEST(agrees(lgamma(tensor_of(x)), x, [](Wide at) { return std::lgamma(at); }, 64));
  BOOST_TEST(agrees(tgamma(tensor_of(x)), x, [](Wide at) { return std::tgamma(at); }, 8));
  BOOST_TEST(agrees(digamma(tensor_of(x)), x, exact_digamma, 128, is_positive));
}

template <class T>
void check_rounding() {
  std::vector<T> x = probes<T>();
  for (const T half :
       {T(0.5), T(1.5), T(2.5), T(0.5) / std::numeric_limits<T>::epsilon() + T(0.5)}) {
    x.insert(x.end(), {half, -half, std::nextafter(half, T(0)), std::nextafter(-half, T(0))});
  }
  BOOST_TEST(agrees(floor(tensor_of(x)), x, [](Wide at) { return std::floor(at); }, 0));
  BOOST_TEST(agrees(ceil(tensor_of(x)), x, [](Wide at) { return std::ceil(at); }, 0));
  BOOST_TEST(agrees(trunc(tensor_of(x)), x, [](Wide at) { return std::trunc(at); }, 0));
  BOOST_TEST(agrees(round(tensor_of(x)), x, [](Wide at) { return std::round(at); }, 0));
  BOOST_TEST(agrees(rint(tensor_of(x)), x, [](Wide at) { return std::rint(at); }, 0));
}

template <class T>
void check_pairs() {
  using Limits = std::numeric_limits<T>;
  const std::vector<T> x = probes<T>();
  for (const T b : {T(0), T(1), T(-0.3), T(7e10), Limits::min(), -Limits::max(),
                    Limits::denorm_min(), Limits::infinity(), Limits::quiet_NaN()}) {
    BOOST_TEST_CONTEXT("beside " << b) {
      BOOST_TEST(
          agrees(hypot(tensor_of(x), b), x, [&](Wide a) { return std::hypot(a, Wide{b}); }, 2));
      BOOST_TEST(
          agrees(atan2(tensor_of(x), b), x, [&](Wide a) { return std::atan2(a, Wide{b}); }, 2));
      BOOST_TEST(
          agrees(atan2(b, tensor_of(x)), x, [&](Wide a) { return std::atan2(Wide{b}, a); }, 2));
      BOOST_TEST(
          agrees(fmod(tensor_of(x), b), x, [&](Wide a) { return std::fmod(a, Wide{b}); }, 0));
    }
  }
}

/// A function of one vector, which it reads through tensors and through Scalars.
struct Both {
  template <class Generic>
  Both(Generic f)
      : forms{[f](X v) { return Tensor(f(v[0], v[-1])); },
              [f](X v) { return Tensor(f(v(0), v(-1))); }} {}

  std::array<std::function<Tensor(X)>, 2> forms;
};

/// An empty `hessian` is not checked.
void check_at(const Both& f, const Array& x, double value, const Array& gradient,
              const std::vector<double>& hessian = {}, int line = __builtin_LINE()) {
  on_each_instruction_set([&] {
    for (const auto& form : f.forms) {
      BOOST_TEST_CONTEXT("line " << line << " at " << Tensor(x) << ", form "
                                 << &form - f.forms.data()) {
        BOOST_TEST(near(form(x), value));
        BOOST_TEST(near(sb::grad(form, x), gradient, 2e-14));
        if (!hessian.empty()) {
          BOOST_TEST(near(reshape(Tensor(sb::hessian(form, x)), {-1}), tensor_of(hessian), 1e-12));
        }
      }
    }
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(special_functions)

BOOST_AUTO_TEST_CASE(values_slopes_and_curvatures_are_right_everywhere) {
  on_each_instruction_set([] {
    check_jets<double>();
    check_jets<float>();
  });
}

BOOST_AUTO_TEST_CASE(scalars_have_the_values_and_slopes_of_tensors) {
  const std::vector<double> x = probes<double>();
  for (const Unary& f : functions) {
    const auto each = [&](X v) {
      std::vector<Scalar> elements = scalars(v);
      std::ranges::transform(elements, elements.begin(), f.of_scalar);
      return stack(elements);
    };
    BOOST_TEST_CONTEXT(f.name) {
      BOOST_TEST(near(each(tensor_of(x)), f.of_tensor(tensor_of(x)), 1e-14, 1e-300));
      BOOST_TEST(
          near(slope_of(each)(tensor_of(x)), slope_of(f.of_tensor)(tensor_of(x)), 1e-14, 1e-300));
    }
  }
}

BOOST_AUTO_TEST_CASE(gamma_functions_rounding_and_pairs_match_the_c_library) {
  on_each_instruction_set([] {
    check_gamma<double>();
    check_gamma<float>();
    check_rounding<double>();
    check_rounding<float>();
    check_pairs<double>();
    check_pairs<float>();
  });
}

BOOST_AUTO_TEST_CASE(log_normal_cdf_keeps_its_digits_in_both_tails) {
  const Both f = [](auto x, auto) { return log_normal_cdf(x); };
  check_at(f, {-1e100}, -5e+199, {1e+100}, {-1.0});
  check_at(f, {-1e6}, -500000000014.73444, {1000000.000001}, {-0.999999999999});
  check_at(f, {-40}, -804.6084420137538, {40.02496884720726}, {-0.9993773316214086});
  check_at(f, {-4.5}, -12.59241973571308, {4.704319844827732}, {-0.9611859007152245});
  check_at(f, {-3.5}, -8.366065308344092, {3.7513912648576997}, {-0.9430669950487032});
  check_at(f, {0}, -std::numbers::ln2, {0.7978845608028654}, {-0.6366197723675814});
  check_at(f, {2}, -0.02301290932896349, {0.055247862678989956}, {-0.11354805168857644});
  check_at(f, {9}, -1.1285884059538405e-19, {1.0279773571668915e-18}, {-9.251796214502023e-18});
  check_at(f, {36}, -4.182624065797283e-284, {1.5069047176203946e-282}, {-5.424856983433421e-281});
  check_at(f, {-inf}, -inf, {inf});
  check_at(f, {inf}, 0, {0}, {0});
}

BOOST_AUTO_TEST_CASE(lbeta_keeps_its_digits_for_large_and_small_arguments) {
  const Both f = [](auto a, auto b) { return lbeta(a, b); };
  check_at(f, {0.5, 2.5}, 0.16390063283767395, {-2.886294361119891, -0.21962769445322394},
           {4.539868133696453, -0.39493406684822646, -0.39493406684822646, 0.09542368925200843});
  check_at(
      f, {3, 40}, -10.446973958541667, {-2.8267428066483387, -0.07319976771196283},
      {0.37140574042859215, -0.023528326419634284, -0.023528326419634284, 0.0017867774216567451});
  check_at(f, {1e15, 0.5}, -16.69702325453064, {-5.000000000000001e-16, -36.50228642093211},
           {5.000000000000002e-31, -1e-15, -1e-15, 4.934802200544678});
  check_at(f, {2, 1e100}, -460.51701859880916, {-229.8357249643061, -2e-100},
           {0.6449340668482264, -1e-100, -1e-100, 2e-200});
  check_at(f, {1e12, 3e12}, -2249340578487.9863, {-1.3862943611202656, -0.2876820724518226},
           {7.500000000004688e-13, -2.5000000000003125e-13, -2.5000000000003125e-13,
            8.333333333335763e-14});
  check_at(f, {1e-200, 1e200}, 460.51701859880916, {-1e+200, -0.0});
  check_at(f, {1e-8, 1e-9}, 20.818576016750736, {-9090909.090909094, -909090909.090909},
           {1735537190082644.5, -8264462809917357.0, -8264462809917357.0, 9.917355371900826e+17});
  check_at(f, {-1.5, 4}, not_a_number, {not_a_number, not_a_number});
  BOOST_TEST(sb::lbeta(0, 2) == inf);
  BOOST_TEST(sb::lbeta(inf, 2) == -inf);
}

BOOST_AUTO_TEST_CASE(gamma_functions_are_right_beside_and_on_their_poles) {
  const Both log_gamma = [](auto x, auto) { return lgamma(x); };
  check_at(log_gamma, {-2.25}, 0.5555015450206475, {4.158583564657972}, {19.37941051186914});
  check_at(log_gamma, {1e-100}, 230.25850929940458, {-1e+100}, {1e+200});
  check_at(log_gamma, {1}, 0.0, {-std::numbers::egamma}, {1.6449340668482264});
  check_at(log_gamma, {1e10}, 220258509288.81058, {23.025850929890456}, {1.00000000005e-10});
  check_at(log_gamma, {0}, inf, {-inf});
  check_at(log_gamma, {-2}, inf, {not_a_number});
  check_at([](auto x, auto) { return where(x > 0, lgamma(x), 0); }, {-2}, 0, {0}, {0});
  check_at([](auto x, auto) { return exp(-lgamma(x)); }, {0}, 0, {not_a_number});
  check_at([](auto x, auto) { return 1 / tgamma(x); }, {200}, 0, {0});
  const Both trigamma = [](auto x, auto) { return polygamma(1, x); };
  check_at(trigamma, {-7.25}, 19.61035453929327, {124.00852603656574}, {1558.5411952034044});
  check_at(trigamma, {0.001}, 1000001.6425331958, {-2000000002.3976321}, {6000000000006.469});
  check_at(trigamma, {1e6}, 1.0000005000001667e-06, {-1.0000010000005e-12}, {2.000003000002e-18});
  BOOST_TEST(refuses([] { return polygamma(0.5, Tensor(2.0)); }, {"polygamma", "0.5", "whole"}));
  BOOST_TEST(same(polygamma(Tensor(Array{-1, 0.5, 1e300}), 2), sb::broadcast(not_a_number, {3})));
  BOOST_TEST(
      same(polygamma(100, Tensor(Array{1e-300, -1e300, 1e300})), Array{-inf, not_a_number, 0}));
}

BOOST_AUTO_TEST_CASE(lengths_and_angles_neither_overflow_nor_fail_at_the_origin) {
  const Both length = [](auto a, auto b) { return hypot(a, b); };
  check_at(length, {0, 0}, 0, {0, 0});
  check_at(length, {3e200, 4e200}, 5e200, {0.6, 0.8},
           {1.28e-201, -0.96e-201, -0.96e-201, 0.72e-201});
  check_at(length, {1, 1e-20}, 1, {1, 1e-20}, {1e-40, -1e-20, -1e-20, 1});
  check_at(length, {-inf, 2}, inf, {-1, 0});
  const Both in_space = [](auto a, auto b) { return hypot(a, 0, b); };
  check_at(in_space, {0, 2}, 2, {0, 1}, {0.5, 0, 0, 0});
  check_at(in_space, {3e-200, 4e-200}, 5e-200, {0.6, 0.8});
  check_at(in_space, {0, 0}, 0, {0, 0});
  const Both angle = [](auto y, auto x) { return atan2(y, x); };
  check_at(angle, {0, 0}, 0, {0, 0});
  check_at(angle, {4e200, 3e200}, std::atan2(4, 3), {1.2e-201, -1.6e-201});
  check_at(angle, {0, 2}, 0, {0.5, 0}, {0, -0.25, -0.25, 0});
}

BOOST_AUTO_TEST_CASE(logarithms_of_pairs_have_their_limits) {
  const Both total = [](auto a, auto b) { return logaddexp(a, b); };
  check_at(total, {3e17, 3e17}, 3e17, {0.5, 0.5}, {0.25, -0.25, -0.25, 0.25});
  check_at(total, {0, -50}, std::exp(-50), {1, std::exp(-50)});
  check_at(total, {-inf, 2}, 2, {0, 1}, {0, 0, 0, 0});
  check_at(total, {-inf, -inf}, -inf, {0, 0});
  check_at(total, {inf, 1}, inf, {1, 0});
  check_at(total, {1, not_a_number}, not_a_number, {not_a_number, not_a_number});
  check_at([](auto x, auto y) { return xlogy(x, y); }, {0, 3}, 0, {std::log(3), 0},
           {0, 1. / 3, 1. / 3, 0});
  check_at([](auto y, auto) { return xlogy(0, y); }, {0}, 0, {0}, {0});
  check_at([](auto y, auto) { return xlogy(2, y); }, {0}, -inf, {inf});
  check_at([](auto y, auto) { return xlogy(2, y); }, {-1}, not_a_number, {not_a_number});
  check_at([](auto y, auto) { return xlog1py(0, y); }, {-1}, 0, {0}, {0});
  check_at([](auto x, auto y) { return xlog1py(x, y); }, {2, 1e-30}, 2e-30, {1e-30, 2},
           {0, 1, 1, -2});
}

BOOST_AUTO_TEST_CASE(piecewise_functions_pass_on_what_they_select) {
  const Both clipped = [](auto x, auto high) { return clip(x, 0, high); };
  check_at(clipped, {1, 1}, 1, {0.5, 0.5});
  check_at(clipped, {0, 1}, 0, {0.5, 0});
  check_at([](auto x, auto both) { return clip(x, both, both); }, {2, 2}, 2, {0, 1});
  check_at([](auto x, auto) { return clip(x, 2, 2); }, {2}, 2, {0});
  check_at(clipped, {3, 1}, 1, {0, 1});
  check_at([](auto x, auto) { return sqrt(clip(x, 0, 1)); }, {-2}, 0, {0});
  check_at([](auto x, auto) { return x * floor(x) + round(sqrt(x - 2.5)); }, {2.5}, 5, {2});
  const Both rest = [](auto a, auto b) { return fmod(a, b); };
  check_at(rest, {-7.5, 2}, -1.5, {1, 3}, {0, 0, 0, 0});
  check_at(rest, {1, 0.1}, std::fmod(1, 0.1), {1, -9});
  check_at(rest, {1, 0}, not_a_number, {not_a_number, not_a_number});
}

BOOST_AUTO_TEST_CASE(tests_and_logic_give_bools) {
  const Tensor x = Array{0, -inf, not_a_number, 1e-300};
  const Array y{1, 1, 0, 0};
  BOOST_TEST(same(isnan(x), Array{0, 0, 1, 0}));
  BOOST_TEST(same(isinf(x), Array{0, 1, 0, 0}));
  BOOST_TEST(same(isfinite(x), Array{1, 0, 0, 1}));
  BOOST_TEST(same(logical_and(x, y), Array{0, 1, 0, 0}));
  BOOST_TEST(same(logical_or(x, 0), Array{0, 1, 1, 1}));
  BOOST_TEST(same(logical_xor(y, x), Array{1, 0, 1, 1}));
  BOOST_TEST(same(logical_not(x), Array{1, 0, 0, 0}));
  BOOST_TEST(isfinite(Tensor(Indices{1})).dtype() == sb::DType::boolean);
  static_assert(std::same_as<decltype(isinf(Scalar())), bool>);
  BOOST_TEST((isinf(Scalar(-inf)) && !isfinite(Scalar(not_a_number)) && sb::logical_xor(0, 2)));
}

BOOST_AUTO_TEST_CASE(operands_may_be_xtensor_arrays_empty_or_strided) {
  Array b{3, 4};
  Tensor a = Array{4, 3};
  BOOST_TEST(near(hypot(a, b), Array{5, 5}));
  BOOST_TEST(near(hypot(b, a, 12), Array{13, 13}));
  BOOST_TEST(same(fmod(a, b), Array{1, 3}));
  BOOST_TEST(same(clip(a, 0, b), Array{3, 3}));
  BOOST_TEST(hypot(cast<float>(a), 1, 2.0).dtype() == sb::DType::float32);
  BOOST_TEST(refuses([&] { return hypot(a, 1, Array{1, 2, 3}); }, {"hypot", "broadcast"}));
  BOOST_TEST(same(slope_of([](X x) { return lgamma(x); })(sb::broadcast(1.0, {0, 3})),
                  sb::broadcast(1.0, {0, 3})));
  const Array cube = sb::Random(1).uniform({5, 7, 19}).array();
  const Array column = sb::Random(2).uniform({5, 1, 19}).array();
  BOOST_TEST(near(atan2(transpose(Tensor(cube)), xt::transpose(column)),
                  xt::transpose(Array(xt::atan2(cube, column)))));
}

BOOST_AUTO_TEST_SUITE_END()
