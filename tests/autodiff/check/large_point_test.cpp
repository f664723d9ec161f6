#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numeric>
#include <switchback/ops/random.hpp>

#include "hand_written.hpp"

namespace sb = switchback;
using hand_written::check;
using hand_written::cosines;
using hand_written::ramp;
using hand_written::says;
using hand_written::sum_of_sines;
using hand_written::Vector;
using sb::Verdict;
using Point = std::span<const double>;

namespace {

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

}  // namespace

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

BOOST_AUTO_TEST_CASE(a_wrong_run_is_named_by_its_ends) {
  const auto gradient = [](const Vector& x) {
    Vector slopes = cosines(x);
    std::transform(&x[1000], &x[1700], &slopes[1000], [](double at) { return std::exp(at); });
    return slopes;
  };
  const auto result = sb::check_gradient(sum_of_sines, gradient, ramp(5000));
  BOOST_TEST(result.mistake == sb::Mistake::block, result);
  BOOST_TEST(says(result, "x(1000) to x(1699)"), result);
}

BOOST_AUTO_TEST_CASE(a_wrong_component_is_found_where_x_is_tiny) {
  Vector x = ramp(5000);
  x[77] = 1e-12;
  Vector gradient = cosines(x);
  gradient[77] = -1;
  const auto result = check(sum_of_sines, x, gradient);
  BOOST_TEST(says(result, "in x(77), the sign is flipped"), result);
}

BOOST_AUTO_TEST_CASE(a_factor_is_named_though_float32_hides_each_slope) {
  const auto f = [](const std::vector<float>& x) {
    return std::accumulate(x.begin(), x.end(), 0.0F,
                           [](float sum, float element) { return sum + std::sin(element); });
  };
  const auto doubled = [](std::vector<float> x) {
    std::ranges::transform(x, x.begin(), [](float element) { return 2 * std::cos(element); });
    return x;
  };
  const Vector x = ramp(20'000);
  const auto result = sb::check_gradient(f, doubled, std::vector<float>(x.begin(), x.end()));
  BOOST_TEST(says(result, "the claim is 2 times"), result);
}

BOOST_AUTO_TEST_CASE(are_judged_with_many_elements_on_the_edge_of_the_domain) {
  const auto f = [](Point x) { return std::ranges::min(x) < 0 ? std::nan("") : sum_of_sines(x); };
  Vector x = ramp(5000);
  std::fill_n(x.begin(), 50, 0);
  x[60] = 1e-30;
  Vector gradient = cosines(x);
  BOOST_TEST(check(f, x, gradient));
  gradient[7] = 0;
  const auto result = check(f, x, gradient);
  BOOST_TEST(says(result, "in x(7), the slope was left at zero"), result);
}

BOOST_AUTO_TEST_SUITE_END()
