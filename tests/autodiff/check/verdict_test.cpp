#include <boost/test/unit_test.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <switchback/error.hpp>

#include "hand_written.hpp"

namespace sb = switchback;
using hand_written::check;
using hand_written::check_slope;
using hand_written::cosines;
using hand_written::ramp;
using hand_written::says;
using hand_written::sum_of_sines;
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

BOOST_AUTO_TEST_CASE(pass_at_a_minimum_that_their_own_sum_misses_by_rounding) {
  const auto f = [](double x) { return square(x - 1000); };
  const double ulp = std::nextafter(1000.0, infinity) - 1000;
  BOOST_TEST(check_slope(f, 1000, 2 * 100 * ulp));
  BOOST_TEST(check_slope(f, 1000, 1e-7).verdict == Verdict::fail);
}

BOOST_AUTO_TEST_CASE(do_not_fail_where_their_terms_cancel_in_a_flat_tail) {
  const auto f = [](double x) { return std::log1p(std::exp(-x)); };
  const auto right = [](double x) { return 1 / (1 + std::exp(-x)) - 1; };
  const auto doubled = [&](double x) { return 2 * right(x); };
  for (const double x : {30.0, 40.0, 300.0}) {
    BOOST_TEST(sb::check_gradient(f, right, x).verdict == Verdict::undecided, x);
    BOOST_TEST(sb::check_gradient(f, doubled, x).verdict == Verdict::fail, x);
  }
}

BOOST_AUTO_TEST_CASE(pass_though_f_calls_a_distant_probe_an_invalid_argument) {
  const auto f = [](double x) {
    return x > 0 ? x - 0.25 * std::log(x) : throw std::invalid_argument("x must be positive");
  };
  BOOST_TEST(check_slope(f, 0.25, 0));
  BOOST_TEST(check_slope(f, 0.5, -0.5).mistake == sb::Mistake::sign);
  BOOST_CHECK_THROW(check_slope(f, -1, 0), std::invalid_argument);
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

BOOST_AUTO_TEST_CASE(do_not_pass_beside_a_huge_input) {
  const auto f = [](Point x) { return square(x[0]) + square(x[1]); };
  BOOST_TEST(!check(f, {1e9, 1}, {2e9, -2}));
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
  const auto result =
      sb::check_gradient(square, [&](double x) { return never_cleared += 2 * x; }, 3.0);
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
