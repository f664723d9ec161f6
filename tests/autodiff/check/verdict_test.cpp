#include <boost/test/unit_test.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <stdexcept>
#include <switchback/error.hpp>
#include <switchback/ops/random.hpp>

#include "hand_written.hpp"

namespace sb = switchback;
using hand_written::check;
using hand_written::check_slope;
using hand_written::says;
using hand_written::Vector;
using sb::Verdict;
using Point = std::span<const double>;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double square(double x) {
  return x * x;
}

double absolute(double x) {
  return std::abs(x);
}

double root(double x) {
  return std::sqrt(x);
}

double sum_of_sines(Point x) {
  double sum = 0;
  for (const double element : x) {
    sum += std::sin(element);
  }
  return sum;
}

Vector ramp(std::size_t size) {
  Vector x(size);
  for (std::size_t i = 0; i < size; ++i) {
    x[i] = 0.1 + static_cast<double>(i) / static_cast<double>(size);
  }
  return x;
}

/// Evenly from -2 to 2, but not at 0.
Vector centred(std::size_t size) {
  Vector x(size);
  for (std::size_t i = 0; i < size; ++i) {
    x[i] = 4 * (static_cast<double>(i) + 0.5) / static_cast<double>(size) - 2;
  }
  return x;
}

/// Its gradient is x.
double half_squares(Point x) {
  return std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / 2;
}

Vector cosines(Vector x) {
  for (double& element : x) {
    element = std::cos(element);
  }
  return x;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(right_gradients)

BOOST_AUTO_TEST_CASE(pass_at_a_huge_point) {
  BOOST_TEST(check_slope(square, 1e12, 2e12));
  BOOST_TEST(check_slope(square, 1e150, 2e150));
  BOOST_TEST(check_slope([](double x) { return x / 2; }, 1.7e308, 0.5));
}

BOOST_AUTO_TEST_CASE(do_not_fail_under_any_offset) {
  for (const double offset : {1e12, 1e14, 1e15, 1e16, 1e20}) {
    for (const double x : {1.0, 1e3, 1e6}) {
      const auto result =
          check_slope([&](double t) { return offset + std::sin(t); }, x, std::cos(x));
      BOOST_TEST(result.verdict != Verdict::fail, offset << " at " << x << ": " << result);
    }
  }
}

BOOST_AUTO_TEST_CASE(pass_near_the_edge_of_the_domain) {
  BOOST_TEST(check_slope([](double x) { return std::log(x); }, 1e-8, 1e8));
  BOOST_TEST(check_slope([](double x) { return std::log(x); }, 1e-200, 1e200));
  const double x = 1 - 1e-9;
  BOOST_TEST(check_slope([](double t) { return std::log(1 - t); }, x, -1 / (1 - x)));
}

BOOST_AUTO_TEST_CASE(pass_on_the_edge_of_the_domain) {
  BOOST_TEST(check_slope([](double x) { return x < 0 ? std::nan("") : std::exp(x); }, 0, 1));
  BOOST_TEST(check_slope([](double x) { return std::pow(x, 1.5); }, 0, 0));
  const auto guarded = [](double x) { return x <= 1 ? x * x : throw sb::DomainError("above 1"); };
  BOOST_TEST(check_slope(guarded, 1, 2));
}

BOOST_AUTO_TEST_CASE(pass_beside_a_kink) {
  BOOST_TEST(check_slope(absolute, 1e-7, 1));
  BOOST_TEST(check_slope([](double x) { return std::max(x - 1, 0.0); }, 1 - 1e-7, 0));
}

BOOST_AUTO_TEST_CASE(pass_on_fine_detail) {
  BOOST_TEST(check_slope([](double x) { return std::sin(1e6 * x); }, 0.3, 1e6 * std::cos(3e5)));
  const auto rippled = [](double x) { return x + 1e-6 * std::sin(1e6 * x); };
  BOOST_TEST(check_slope(rippled, 0.3, 1 + std::cos(3e5)));
  BOOST_TEST(check_slope(rippled, 0.3, 1).verdict == Verdict::fail);
}

BOOST_AUTO_TEST_CASE(do_not_fail_on_detail_finer_than_any_step) {
  for (const double rate : {1e12, 1e13, 1e14, 1e15, 1e16, 1e20}) {
    const auto result = check_slope([&](double x) { return std::sin(rate * x); }, 0, rate);
    BOOST_TEST(result.verdict != Verdict::fail, rate << ": " << result);
  }
  for (const double gap : {1e-11, 1e-12, 1e-13, 1e-14, 1e-15}) {
    const double x = 1 - gap;
    const auto result =
        check_slope([](double t) { return 1 + root(1 - t); }, x, -0.5 / root(1 - x));
    BOOST_TEST(result.verdict != Verdict::fail, gap << ": " << result);
  }
}

BOOST_AUTO_TEST_CASE(do_not_fail_where_differences_converge_slowly) {
  for (const double power : {1.01, 1.05, 1.1, 1.3}) {
    for (const double offset : {0.0, 1.0}) {
      const auto result = check_slope([&](double x) { return offset + std::pow(x, power); }, 0, 0);
      BOOST_TEST(result.verdict != Verdict::fail, power << ": " << result);
    }
  }
}

BOOST_AUTO_TEST_CASE(pass_where_the_slope_is_zero) {
  BOOST_TEST(check_slope(square, 0, 0));
  BOOST_TEST(check_slope([](double x) { return 5 + square(x - 3); }, 3, 0));
  BOOST_TEST(check_slope([](double x) { return 1 + x * x * x; }, 0, 0));
  BOOST_TEST(check_slope([](double x) { return 1 + square(std::max(x, 0.0)); }, 0, 0));
  const double pi = std::numbers::pi;
  BOOST_TEST(check_slope([](double x) { return std::cos(x); }, pi, -std::sin(pi)));
  BOOST_TEST(check_slope([](double x) { return std::floor(x); }, 2.5, 0));
  BOOST_TEST(check_slope([](double) { return 7.0; }, 2.5, 0));
}

BOOST_AUTO_TEST_CASE(pass_with_inputs_that_do_not_matter) {
  BOOST_TEST(check([](Point x) { return square(x[0]); }, {3, 5}, {6, 0}));
  BOOST_TEST(check([](Point x) { return (x[0] + x[1]) - x[1]; }, {0.3, 0.7}, {1, 1e-17}));
  const auto exponentials = [](Point x) { return std::exp(x[0]) + std::exp(x[1]); };
  BOOST_TEST(check(exponentials, {0, -60}, {1, std::exp(-60.0)}));
  BOOST_TEST(check(exponentials, {0, -infinity}, {1, 0}));
}

BOOST_AUTO_TEST_CASE(pass_in_float32) {
  const auto sine = [](double x) { return std::sin(static_cast<float>(x)); };
  BOOST_TEST(check_slope(sine, 0.5, std::cos(0.5F), sb::DType::float32));
  BOOST_TEST(check_slope(sine, 0.5, 1.01 * std::cos(0.5), sb::DType::float32).verdict ==
             Verdict::fail);
}

BOOST_AUTO_TEST_CASE(cost_six_evaluations_a_component) {
  const auto result = check(sum_of_sines, ramp(100), cosines(ramp(100)));
  BOOST_TEST(result);
  BOOST_TEST(result.evaluations <= 6 * 100 + 2U);
  BOOST_TEST(check_slope(square, 0.7, 1.4).evaluations <= 8U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(wrong_gradients)

BOOST_AUTO_TEST_CASE(fail_however_small_the_function) {
  BOOST_TEST(check_slope([](double x) { return 1e-9 * x * x; }, 1, -2e-9).verdict == Verdict::fail);
}

BOOST_AUTO_TEST_CASE(fail_by_a_twentieth_of_a_percent) {
  BOOST_TEST(check_slope(square, 1, 2.001).verdict == Verdict::fail);
}

BOOST_AUTO_TEST_CASE(fail_where_the_slope_is_zero) {
  BOOST_TEST(check_slope(square, 0, 1e-6).verdict == Verdict::fail);
  BOOST_TEST(check_slope([](double) { return 7.0; }, 1, 0.1).verdict == Verdict::fail);
  BOOST_TEST(check_slope([](double x) { return std::max(x, 0.0); }, -1e-7, 1).verdict ==
             Verdict::fail);
}

BOOST_AUTO_TEST_CASE(fail_when_not_finite_on_a_smooth_function) {
  BOOST_TEST(check_slope(square, 1, std::nan("")).verdict == Verdict::fail);
  BOOST_TEST(check_slope(square, 0, infinity).verdict == Verdict::fail);
}

BOOST_AUTO_TEST_CASE(fail_by_name_in_one_small_component_among_large_ones) {
  constexpr std::size_t small = 617;
  const auto f = [](Point x) {
    return 1000 * sum_of_sines(x.first(small)) + 1e-3 * x[small] +
           1000 * sum_of_sines(x.subspan(small + 1));
  };
  const Vector x = ramp(1001);
  Vector gradient = cosines(x);
  for (double& slope : gradient) {
    slope *= 1000;
  }
  gradient[small] = 2e-3;
  const auto result = check(f, x, gradient);
  BOOST_TEST_REQUIRE(result.verdict == Verdict::fail);
  const sb::SlopeCheck& worst = result.slopes.front();
  BOOST_TEST(worst.name == "x(617)");
  BOOST_TEST(worst.claimed == 2e-3);
  BOOST_TEST(std::abs(worst.measured - 1e-3) <= 3 * worst.error);
  BOOST_TEST(worst.step > 0);
  BOOST_TEST(says(result, "1 of 1001"));
  BOOST_TEST(says(result, "x(617)"));
}

BOOST_AUTO_TEST_CASE(do_not_pass_in_a_component_too_small_to_measure) {
  const auto f = [](Point x) { return 1e13 * x[0] * x[0] + x[1] * x[1]; };
  BOOST_TEST(check(f, {1.1, 0.6}, {2.2e13, 1.25}).verdict == Verdict::undecided);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(undecided_points)

BOOST_AUTO_TEST_CASE(a_kink_is_reported_with_both_slopes) {
  const auto result = check_slope(absolute, 0, 0);
  BOOST_TEST(result.verdict == Verdict::undecided);
  BOOST_TEST(!result);
  BOOST_TEST(says(result, "kink, with slope -1 on the left and 1 on the right"), result);
  const auto shifted = check_slope([](double x) { return 3 + std::max(x - 2, 0.0); }, 2, 0.5);
  BOOST_TEST(says(shifted, "slope 0 on the left and 1 on the right"), shifted);
}

BOOST_AUTO_TEST_CASE(a_pole_or_a_jump_is_not_judged) {
  BOOST_TEST(check_slope(root, 0, infinity).verdict == Verdict::undecided);
  BOOST_TEST(check_slope([](double x) { return std::cbrt(x); }, 0, std::nan("")).verdict ==
             Verdict::undecided);
  BOOST_TEST(check_slope([](double x) { return std::floor(x); }, 2, 0).verdict ==
             Verdict::undecided);
}

BOOST_AUTO_TEST_CASE(a_point_outside_the_domain_is_called_so) {
  const auto result = check_slope(root, -1, 0);
  BOOST_TEST(result.verdict == Verdict::undecided);
  BOOST_TEST(says(result, "outside the domain"));
}

BOOST_AUTO_TEST_CASE(a_function_that_changes_between_calls_is_called_so) {
  for (const int steady_calls : {1, 4}) {
    int calls = 0;
    const auto result =
        check_slope([&](double x) { return ++calls > steady_calls ? x + 1 : x; }, 1, 1);
    BOOST_TEST(result.verdict == Verdict::undecided);
    BOOST_TEST(says(result, "not deterministic"));
  }
}

BOOST_AUTO_TEST_CASE(a_gradient_that_changes_between_calls_is_called_so) {
  double never_cleared = 0;
  const auto result = sb::check_gradient(
      square, [&](double x) { return never_cleared += 2 * x; }, 3.0);
  BOOST_TEST(result.verdict == Verdict::undecided);
  BOOST_TEST(says(result, "not deterministic: x was 6 and then 12"), result);
}

BOOST_AUTO_TEST_CASE(an_exception_in_a_probe_reaches_the_caller_and_leaves_x_alone) {
  Vector x{0.1, 0.2};
  const auto f = [](std::span<double> at) {
    return at[1] == 0.2 ? at[0] : throw std::runtime_error("probe");
  };
  const auto g = [](std::span<double> /*at*/) { return Vector{1, 0}; };
  BOOST_CHECK_THROW(static_cast<void>(sb::check_gradient(f, g, std::span(x))), std::runtime_error);
  BOOST_TEST(x == (Vector{0.1, 0.2}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(large_points)

BOOST_AUTO_TEST_CASE(pass_along_random_directions_in_tens_of_evaluations) {
  const Vector x = ramp(100'000);
  const auto result = check(sum_of_sines, x, cosines(x));
  BOOST_TEST(result);
  BOOST_TEST(result.evaluations < 100U);
  BOOST_TEST(says(result, "random directions"));
}

BOOST_AUTO_TEST_CASE(are_judged_through_the_noise_of_a_long_sum) {
  sb::Random random(1);
  Vector x(1'000'000);
  std::ranges::generate(x, [&] { return 4 * random.uniform() - 2; });
  const auto result = check(half_squares, x, x);
  BOOST_TEST(result);
  BOOST_TEST(result.evaluations < 100U);
  Vector gradient = x;
  gradient[123'456] *= 2;
  BOOST_TEST(check(half_squares, x, gradient).verdict == Verdict::fail);
}

BOOST_AUTO_TEST_CASE(bisection_finds_one_wrong_component_in_a_million) {
  const Vector x = centred(1'000'000);
  Vector gradient = x;
  gradient[123'456] *= -1;
  const auto result = check(half_squares, x, gradient);
  BOOST_TEST(result.verdict == Verdict::fail);
  BOOST_TEST(result.slopes.at(0).name == "x(123456)");
  BOOST_TEST(result.mistake == sb::Mistake::sign);
  BOOST_TEST(result.evaluations < 600U);  // 20 halvings, three ladders and a few samples
}

BOOST_AUTO_TEST_CASE(a_pattern_through_the_whole_is_named_from_samples) {
  const Vector x = ramp(6000);
  const auto mistake_of = [&](auto spoil) {
    return sb::check_gradient(
               sum_of_sines, [&](const Vector& at) { return spoil(cosines(at)); }, x)
        .mistake;
  };
  BOOST_TEST(mistake_of([](Vector g) {
               std::ranges::rotate(g, g.begin() + 1);
               return g;
             }) == sb::Mistake::shifted);
  BOOST_TEST(mistake_of([](Vector g) {
               std::ranges::transform(g, g.begin(), [](double slope) { return slope / 6000; });
               return g;
             }) == sb::Mistake::factor);
  BOOST_TEST(mistake_of([](Vector g) {
               g[4000] = std::nan("");
               return g;
             }) == sb::Mistake::not_finite);
}

BOOST_AUTO_TEST_CASE(fail_for_one_component_that_is_off_by_a_sixth_of_a_percent) {
  const Vector x = centred(100'000);
  for (const std::size_t wrong : {77U, 34'000U, 50'100U}) {
    Vector gradient = x;
    gradient[wrong] *= 1.0016;
    BOOST_TEST(check(half_squares, x, gradient).verdict == Verdict::fail, wrong);
  }
}

BOOST_AUTO_TEST_CASE(fail_for_one_small_component_that_is_flipped_or_lost) {
  for (const double small : {1e-3, 1e-5, 1e-7}) {
    Vector x = centred(5000);
    x[77] = small;
    BOOST_TEST(check(half_squares, x, x));
    for (const double factor : {-1.0, 0.0}) {
      Vector gradient = x;
      gradient[77] *= factor;
      BOOST_TEST(check(half_squares, x, gradient).verdict == Verdict::fail, small << " " << factor);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_pass_counts_the_slopes_that_are_too_faint_to_vouch_for) {
  Vector x = centred(5000);
  BOOST_TEST(says(check(half_squares, x, x), "x: an error of 1% in any one slope"));
  x[77] = x[78] = 1e-15;
  const auto result = check(half_squares, x, x);
  BOOST_TEST(result);
  BOOST_TEST((says(result, "any one of 4998 slopes") && says(result, "in the other 2")), result);
}

BOOST_AUTO_TEST_CASE(fail_for_two_swapped_components) {
  const Vector x = ramp(20'000);
  Vector gradient = cosines(x);
  std::swap(gradient.front(), gradient.back());
  const auto result = check(sum_of_sines, x, gradient);
  BOOST_TEST(result.verdict == Verdict::fail);
  BOOST_TEST(says(result, "x(0) and x(19999) are swapped"), result);
}

BOOST_AUTO_TEST_SUITE_END()
