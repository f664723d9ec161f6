// The right values are from Boost.Math's distributions, from calculus, or from mpmath.
#include <fmt/ranges.h>

#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/cauchy.hpp>
#include <boost/math/distributions/exponential.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/laplace.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/negative_binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <numbers>
#include <switchback/densities/continuous.hpp>
#include <switchback/densities/discrete.hpp>

#include "support/tensors.hpp"

using namespace support;
using sb::Scalar;

namespace {

using Point = std::vector<double>;

struct Density {
  template <class Generic>
  Density(std::string_view name, std::size_t counts, Generic f)
      : name(name), counts(counts), of_tensors(f), of_scalars(f) {}

  std::string_view name;
  std::size_t counts;  ///< how many of the first operands are whole numbers
  Tensor (*of_tensors)(const std::vector<Tensor>&);
  Scalar (*of_scalars)(const std::vector<Scalar>&);
};

namespace ours {
const Density normal{"normal", 0, [](const auto& x) { return normal_lpdf(x[0], x[1], x[2]); }};
const Density lognormal{"lognormal", 0,
                        [](const auto& x) { return lognormal_lpdf(x[0], x[1], x[2]); }};
const Density student_t{"student_t", 0,
                        [](const auto& x) { return student_t_lpdf(x[0], x[1], x[2], x[3]); }};
const Density cauchy{"cauchy", 0, [](const auto& x) { return cauchy_lpdf(x[0], x[1], x[2]); }};
const Density laplace{"laplace", 0, [](const auto& x) { return laplace_lpdf(x[0], x[1], x[2]); }};
const Density exponential{"exponential", 0,
                          [](const auto& x) { return exponential_lpdf(x[0], x[1]); }};
const Density gamma{"gamma", 0, [](const auto& x) { return gamma_lpdf(x[0], x[1], x[2]); }};
const Density beta{"beta", 0, [](const auto& x) { return beta_lpdf(x[0], x[1], x[2]); }};
const Density bernoulli{"bernoulli", 1, [](const auto& x) { return bernoulli_lpmf(x[0], x[1]); }};
const Density bernoulli_logit{"bernoulli_logit", 1,
                              [](const auto& x) { return bernoulli_logit_lpmf(x[0], x[1]); }};
const Density binomial{"binomial", 2,
                       [](const auto& x) { return binomial_lpmf(x[0], x[1], x[2]); }};
const Density binomial_logit{"binomial_logit", 2,
                             [](const auto& x) { return binomial_logit_lpmf(x[0], x[1], x[2]); }};
const Density poisson{"poisson", 1, [](const auto& x) { return poisson_lpmf(x[0], x[1]); }};
const Density poisson_log{"poisson_log", 1,
                          [](const auto& x) { return poisson_log_lpmf(x[0], x[1]); }};
const Density neg_binomial{"neg_binomial", 1,
                           [](const auto& x) { return neg_binomial_lpmf(x[0], x[1], x[2]); }};
const Density neg_binomial_2{"neg_binomial_2", 1,
                             [](const auto& x) { return neg_binomial_2_lpmf(x[0], x[1], x[2]); }};
const Density neg_binomial_2_log{"neg_binomial_2_log", 1, [](const auto& x) {
                                   return neg_binomial_2_log_lpmf(x[0], x[1], x[2]);
                                 }};
}  // namespace ours

using Function = std::function<Tensor(const Tensor&)>;

/// The density at `point` as a function of its real operands: through Scalars, through single
/// numbers, and as the mean over a batch.
std::array<Function, 3> forms(const Density& density, const Point& point) {
  const auto of_scalars = [=](const Tensor& reals) {
    std::vector<Scalar> operands(point.begin(), point.end());
    std::ranges::copy(scalars(reals), operands.begin() + static_cast<int>(density.counts));
    return Tensor(density.of_scalars(operands));
  };
  const auto of_tensors = [=](const Shape& shape) {
    return [=](const Tensor& reals) {
      std::vector<Tensor> operands;
      operands.reserve(point.size());
      for (std::size_t k = 0; k < point.size(); ++k) {
        operands.push_back(k < density.counts ? Tensor(point[k]) : reals[k - density.counts]);
      }
      operands[0] = operands[0] + 0 * sb::Random(1).uniform(shape);
      return mean(density.of_tensors(operands));
    };
  };
  return {of_scalars, of_tensors({}), of_tensors({19})};
}

Array reals_of(const Density& density, const Point& point) {
  Array reals = xt::zeros<double>({point.size() - density.counts});
  std::copy(point.begin() + static_cast<int>(density.counts), point.end(), reals.begin());
  return reals;
}

void in_each_form(const Density& density, const Point& point,
                  const std::function<void(const Function&, const Array&)>& check) {
  int number = 0;
  for (const Function& form : forms(density, point)) {
    BOOST_TEST_CONTEXT(fmt::format("{} at {}, form {}", density.name, point, number++)) {
      check(form, reals_of(density, point));
    }
  }
}

void check_value(const Density& density, const Point& point, double value,
                 double tolerance = 1e-13) {
  in_each_form(density, point, [&](const Function& f, const Array& x) {
    BOOST_TEST(near(f(x), value, tolerance));
  });
}

void check_slopes(const Density& density, const Point& point, double value, const Array& slopes,
                  double tolerance = 1e-13) {
  in_each_form(density, point, [&](const Function& f, const Array& x) {
    BOOST_TEST(near(f(x), value, tolerance, 1e-2));
    BOOST_TEST(near(sb::grad(f, x), slopes, tolerance, 1e-2));
  });
}

/// The value in both precisions, and two orders of derivatives against finite differences.
void check_ordinary(const Density& density, const Point& point, double probability) {
  in_each_form(density, point, [&](const Function& f, const Array& x) {
    BOOST_TEST(near(f(x), std::log(probability), 1e-13, 1));
    const auto slopes = [&](const Tensor& at) {
      return sum(sb::grad(f, at) * (0.5 + sb::Random(1).uniform(at.shape())));
    };
    for (const Function& objective : {f, Function(slopes)}) {
      const auto check = sb::check_gradient(objective, x);
      BOOST_TEST((check.verdict == sb::Verdict::pass), check);
    }
  });
  const std::vector<float> singles(point.begin(), point.end());
  const Tensor single = density.of_tensors({singles.begin(), singles.end()});
  BOOST_TEST(single.dtype() == sb::DType::float32);
  BOOST_TEST(near(single, std::log(probability), 2e-5, 1),
             density.name << " in float32 is " << single);
}

void check_impossible(const Density& density, const Point& point) {
  check_slopes(density, point, -inf, xt::zeros_like(reals_of(density, point)));
}

/// Operand k is the invalid one.
void check_invalid(const Density& density, const Point& point, std::size_t k) {
  in_each_form(density, point, [&](const Function& f, const Array& x) {
    BOOST_TEST(same(f(x), not_a_number));
    BOOST_TEST(same(sb::grad(f, x)[k - density.counts], not_a_number));
  });
}

double odds_of(double p) {
  return std::log(p / (1 - p));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(densities)

namespace math = boost::math;

BOOST_AUTO_TEST_CASE(continuous_densities_match_boost_and_finite_differences) {
  for (const double y : {0.2, 0.7}) {
    for (const auto& [a, b] : {std::pair{0.4, 0.6}, {1.0, 1.0}, {2.5, 12.0}, {45.0, 70.0}}) {
      check_ordinary(ours::normal, {y, a, b}, pdf(math::normal(a, b), y));
      check_ordinary(ours::lognormal, {y, a, b}, pdf(math::lognormal(a, b), y));
      check_ordinary(ours::student_t, {y, a, 1, b}, pdf(math::students_t(a), (y - 1) / b) / b);
      check_ordinary(ours::cauchy, {y, a, b}, pdf(math::cauchy(a, b), y));
      check_ordinary(ours::laplace, {y, a, b}, pdf(math::laplace(a, b), y));
      check_ordinary(ours::exponential, {y, b}, pdf(math::exponential(b), y));
      check_ordinary(ours::gamma, {y, a, b}, pdf(math::gamma_distribution(a, 1 / b), y));
      check_ordinary(ours::beta, {y, a, b}, pdf(math::beta_distribution(a, b), y));
    }
  }
}

BOOST_AUTO_TEST_CASE(counts_match_boost_and_finite_differences) {
  for (const double p : {0.1, 0.6}) {
    for (const double y : {0, 1}) {
      check_ordinary(ours::bernoulli, {y, p}, y == 1 ? p : 1 - p);
      check_ordinary(ours::bernoulli_logit, {y, odds_of(p)}, y == 1 ? p : 1 - p);
    }
    for (const double n : {0, 1, 7, 25}) {
      const double mean = 20 * p;
      check_ordinary(ours::binomial, {n, 25, p}, pdf(math::binomial(25, p), n));
      check_ordinary(ours::binomial_logit, {n, 25, odds_of(p)}, pdf(math::binomial(25, p), n));
      check_ordinary(ours::poisson, {n, mean}, pdf(math::poisson(mean), n));
      check_ordinary(ours::poisson_log, {n, std::log(mean)}, pdf(math::poisson(mean), n));
      for (const double phi : {0.3, 40.0}) {
        const double probability = pdf(math::negative_binomial(phi, phi / (mean + phi)), n);
        check_ordinary(ours::neg_binomial, {n, phi, phi / mean}, probability);
        check_ordinary(ours::neg_binomial_2, {n, mean, phi}, probability);
        check_ordinary(ours::neg_binomial_2_log, {n, std::log(mean), phi}, probability);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(large_counts_and_far_tails_keep_their_digits) {
  check_value(ours::poisson, {1e15, 1.00000003e15}, -18.638326721660015, 1e-13);
  check_value(ours::poisson_log, {1e9, 20.7232}, -13.44777564726889, 1e-10);
  check_value(ours::poisson_log, {3, -800}, -2401.791759469228, 1e-13);
  check_value(ours::binomial, {2.5000004e11, 1e12, 0.25}, -13.901727594231762, 1e-10);
  check_value(ours::binomial, {0, 10, 1e-20}, -1e-19, 1e-13);
  check_value(ours::binomial_logit, {10, 10, 80}, -1.8048513878454152e-34, 1e-13);
  check_value(ours::binomial_logit, {3, 10, -900}, -2695.212508257218, 1e-13);
  check_value(ours::neg_binomial_2, {7, 5, 1e15}, -2.2590959740267134, 1e-13);
  check_value(ours::neg_binomial_2, {1e12, 2e12, 3}, -28.607772972164376, 1e-13);
  check_value(ours::neg_binomial_2, {1e10, 1.0001e10, 1e9}, -18.175687729880988, 1e-10);
  check_value(ours::neg_binomial_2_log, {7, 1.5, 1e18}, -2.506850431403479, 1e-13);
  check_value(ours::neg_binomial_2_log, {2, 800, 3}, -2394.9124036647677, 1e-13);
  check_value(ours::gamma, {5.00001e11, 1e12, 2}, -16.041301243944417, 1e-12);
  check_value(ours::gamma, {1e-200, 50, 1e-200}, -45735.75058522845, 1e-13);
  check_value(ours::beta, {0.2500001, 1e12, 3e12}, 14.32004050772887, 1e-10);
  check_value(ours::beta, {1e-12, 2, 1e12}, 26.631021115930047, 1e-13);
  check_value(ours::student_t, {2, 1e15, 0, 1}, -2.918938533204671, 1e-13);
  check_value(ours::student_t, {1e200, 3, 0, 1}, -1840.871738667524, 1e-13);
}

BOOST_AUTO_TEST_CASE(slopes_hold_at_extreme_scales) {
  for (const double sigma : {1e-200, 1e200}) {
    in_each_form(ours::normal, {2 * sigma, 0, sigma}, [&](const Function& f, const Array& x) {
      BOOST_TEST(near(sb::grad(f, x), Array{-2 / sigma, 2 / sigma, 3 / sigma}));
    });
  }
}

BOOST_AUTO_TEST_CASE(large_dispersion_and_degrees_of_freedom_reach_their_limits) {
  const double poisson = 7 * std::log(5) - 5 - std::log(5040);
  const double normal = -2 - std::log(2 * std::numbers::pi) / 2;
  for (const double large : {1e18, 1e100, inf}) {
    check_slopes(ours::neg_binomial_2, {7, 5, large}, poisson, {0.4, 0}, 1e-12);
    check_slopes(ours::neg_binomial_2_log, {7, std::log(5), large}, poisson, {2, 0}, 1e-12);
    check_slopes(ours::student_t, {2, large, 0, 1}, normal, {-2, 0, 2, 3}, 1e-12);
  }
  // The slope along phi tends to (n - (n - mu)^2) / (2 phi^2).
  const auto along_phi = [](Scalar phi) { return neg_binomial_2_lpmf(7, 5, phi); };
  BOOST_TEST(near(sb::grad(along_phi, 1e8), 1.5e-16, 1e-5));
}

BOOST_AUTO_TEST_CASE(boundaries_have_their_one_sided_values_and_slopes) {
  check_slopes(ours::bernoulli, {0, 0}, 0, {-1});
  check_slopes(ours::bernoulli, {1, 1}, 0, {1});
  check_slopes(ours::bernoulli, {1, 0}, -inf, {inf});
  check_slopes(ours::bernoulli_logit, {1, inf}, 0, {0});
  check_slopes(ours::binomial, {0, 5, 0}, 0, {-5});
  check_slopes(ours::binomial, {5, 5, 1}, 0, {5});
  check_slopes(ours::binomial, {0, 0, 0.3}, 0, {0});
  check_slopes(ours::binomial_logit, {0, 5, -inf}, 0, {0});
  check_slopes(ours::poisson, {0, 0}, 0, {-1});
  check_slopes(ours::poisson, {2, 0}, -inf, {inf});
  check_slopes(ours::poisson_log, {0, -inf}, 0, {0});
  check_slopes(ours::neg_binomial_2, {0, 0, 3}, 0, {-1, 0});
  check_slopes(ours::exponential, {0, 2}, std::log(2), {-2, 0.5});
  check_slopes(ours::gamma, {0, 1, 2}, std::log(2), {-2, -inf, 0.5});
  check_slopes(ours::beta, {1, 2, 1}, std::log(2), {1, 0.5, -inf});
  check_value(ours::gamma, {0, 0.5, 2}, inf);
  check_value(ours::gamma, {0, 50, 2}, -inf);
  check_value(ours::beta, {0, 50, 50}, -inf);
  check_value(ours::poisson, {3, inf}, -inf);
  check_value(ours::poisson_log, {3, 800}, -inf);
  check_value(ours::normal, {inf, 0, 1}, -inf);
}

BOOST_AUTO_TEST_CASE(outside_the_support_is_minus_infinity_with_no_slope) {
  for (const double n : {-1.0, 0.5, inf, -inf}) {
    check_impossible(ours::bernoulli, {n, 0.5});
    check_impossible(ours::bernoulli_logit, {n, 0.5});
    check_impossible(ours::binomial, {n, 4, 0.5});
    check_impossible(ours::binomial_logit, {n, 4, 0.5});
    check_impossible(ours::poisson, {n, 2});
    check_impossible(ours::poisson_log, {n, 2});
    check_impossible(ours::neg_binomial_2, {n, 2, 1});
    check_impossible(ours::neg_binomial_2_log, {n, 2, 1});
  }
  check_impossible(ours::binomial, {5, 4, 0.5});
  check_impossible(ours::lognormal, {0, 0, 1});
  check_impossible(ours::exponential, {-1, 1});
  check_impossible(ours::gamma, {-1, 2, 1});
  check_impossible(ours::gamma, {inf, 2, 1});
  check_impossible(ours::beta, {1.5, 2, 2});
}

BOOST_AUTO_TEST_CASE(invalid_parameters_give_nan) {
  for (const double bad : {0.0, -1.0, not_a_number}) {
    for (const Density& density :
         {ours::normal, ours::lognormal, ours::cauchy, ours::laplace, ours::gamma, ours::beta}) {
      check_invalid(density, {0.5, 1, bad}, 2);
      check_value(density, {-1, 1, bad}, not_a_number);
    }
    check_invalid(ours::student_t, {0.5, bad, 0, 1}, 1);
    check_invalid(ours::exponential, {0.5, bad}, 1);
    check_invalid(ours::gamma, {0.5, bad, 1}, 1);
    check_invalid(ours::neg_binomial_2, {0, 1, bad}, 2);
    check_invalid(ours::neg_binomial, {1, 1, bad}, 2);
  }
  for (const double n : {0, 1}) {
    check_invalid(ours::bernoulli, {n, 1.5}, 1);
    check_invalid(ours::binomial, {n, 1, -1e-20}, 2);
    check_invalid(ours::poisson, {n, -1}, 1);
    check_value(ours::binomial, {n, 2.5, 0.5}, not_a_number);
  }
  check_value(ours::poisson, {not_a_number, 1}, not_a_number);
  check_value(ours::bernoulli, {not_a_number, 0.5}, not_a_number);
}

BOOST_AUTO_TEST_CASE(operands_of_every_kind_mix_and_broadcast) {
  static_assert(std::same_as<decltype(sb::normal_lpdf(1, 0, 2.0)), double>);
  static_assert(std::same_as<decltype(normal_lpdf(1, Scalar(0), 2.0)), Scalar>);
  const Tensor rates = sb::expand_dims(xt::xarray<float>{1, 2}, 1);
  const Tensor table = poisson_lpmf(Indices{0, 1}, rates);
  BOOST_TEST(table.dtype() == sb::DType::float32);
  BOOST_TEST(near(table, Array{{-1, -1}, {-2, std::log(2) - 2}}, 1e-6));
  BOOST_TEST(near(bernoulli_lpmf(rates > 1, 0.25), log(sb::expand_dims(Array{0.75, 0.25}, 1))));
  const Tensor none = sb::broadcast(1.0, {0});
  BOOST_TEST(sb::grad([&](Scalar shape) { return sum(gamma_lpdf(none, shape, 1)); }, 2.0) == 0);
  BOOST_TEST(
      refuses([&] { return normal_lpdf(table, Array{1, 2, 3}, 1); }, {"normal_lpdf", "broadcast"}));
}

BOOST_AUTO_TEST_SUITE_END()
