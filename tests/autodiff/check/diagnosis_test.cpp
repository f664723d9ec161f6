#include <boost/test/unit_test.hpp>
#include <cmath>
#include <switchback/autodiff.hpp>

#include "hand_written.hpp"

namespace sb = switchback;
using hand_written::says;
using hand_written::Vector;
using sb::Mistake;
using sb::Tensor;
using Array = xt::xarray<double>;

namespace {

double sines(const Array& x) {
  double total = 0;
  for (const double element : x) {
    total += std::sin(element);
  }
  return total;
}

const Array vector{0.3, -0.5, 0.8, 1.2, -0.1, 0.6, 2.3};
const Array matrix{{0.3, -0.5, 0.8}, {1.2, -0.1, 0.6}, {2.3, 0.9, -1.9}};

/// Checks the gradient of `sines` after `spoil(gradient, x)`.
sb::GradientCheck spoiled(const Array& at, const std::function<void(Array&, const Array&)>& spoil) {
  const auto gradient = [&](const Array& x) {
    Array slopes = x;
    std::ranges::transform(x, slopes.begin(), [](double element) { return std::cos(element); });
    spoil(slopes, x);
    return slopes;
  };
  return sb::check_gradient(sines, gradient, at);
}

void expect(const sb::GradientCheck& result, Mistake mistake, std::string_view words) {
  BOOST_TEST(result.verdict == sb::Verdict::fail, result);
  BOOST_TEST(result.mistake == mistake, result);
  BOOST_TEST(says(result, words), result);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(diagnosis)

BOOST_AUTO_TEST_CASE(a_pass_has_none) {
  const auto result = spoiled(vector, [](Array&, const Array&) {});
  BOOST_TEST(result);
  BOOST_TEST(result.mistake == Mistake::none);
  BOOST_TEST(result.diagnosis.empty());
}

BOOST_AUTO_TEST_CASE(names_a_flipped_sign_and_where_it_is) {
  expect(spoiled(vector, [](Array& g, const Array&) { g(3) *= -1; }), Mistake::sign,
         "in x(3), the sign is flipped");
}

BOOST_AUTO_TEST_CASE(gives_a_factor_as_a_whole_number_or_its_reciprocal) {
  expect(spoiled(vector, [](Array& g, const Array&) { g *= 7; }), Mistake::factor, "7 times");
  expect(spoiled(vector, [](Array& g, const Array&) { g /= 7; }), Mistake::factor, "1/7 times");
  expect(spoiled(vector, [](Array& g, const Array&) { g(1) *= 1.25; }), Mistake::factor,
         "1.25 times");
}

BOOST_AUTO_TEST_CASE(names_a_slope_left_at_zero_or_nan) {
  expect(spoiled(vector, [](Array& g, const Array&) { g(6) = 0; }), Mistake::zero, "x(6)");
  expect(spoiled(vector, [](Array& g, const Array&) { g(6) = std::nan(""); }), Mistake::not_finite,
         "x(6)");
}

BOOST_AUTO_TEST_CASE(names_a_shift_that_loses_a_slope) {
  const auto shift = [](Array& g, const Array&) {
    std::ranges::shift_left(std::span(g.data(), g.size()), 1);
    g(6) = 0;
  };
  expect(spoiled(vector, shift), Mistake::shifted, "1 place too early");
}

BOOST_AUTO_TEST_CASE(does_not_take_repeated_slopes_for_a_shift) {
  const auto total = [](const Array& x) { return xt::sum(x)(); };
  const auto half_wrong = [](const Array& x) {
    Array g = xt::ones_like(x);
    for (std::size_t i = 4; i < 8; ++i) {
      g(i) = std::exp(x(i) + static_cast<double>(i));
    }
    return g;
  };
  expect(sb::check_gradient(total, half_wrong, Array(xt::zeros<double>({8}))), Mistake::block,
         "x(4) to x(7)");
}

BOOST_AUTO_TEST_CASE(names_swapped_reversed_and_transposed_indices) {
  expect(spoiled(vector, [](Array& g, const Array&) { std::swap(g(1), g(2)); }), Mistake::swapped,
         "x(1) and x(2) are swapped");
  expect(spoiled(vector, [](Array& g, const Array&) { std::ranges::reverse(g); }), Mistake::swapped,
         "end for end");
  expect(spoiled(matrix, [](Array& g, const Array&) { g = Array(xt::transpose(g)); }),
         Mistake::transposed, "3 by 3");
}

BOOST_AUTO_TEST_CASE(gives_the_size_of_a_missing_term) {
  expect(spoiled(vector, [](Array& g, const Array&) { g -= 0.25; }), Mistake::constant_term,
         "of 0.25");
  expect(spoiled(vector, [](Array& g, const Array& x) { g -= 0.01 * x; }),
         Mistake::proportional_term, "0.01 x");
  expect(spoiled(vector, [](Array& g, const Array& x) { g -= 0.5 * xt::sign(x); }),
         Mistake::absolute_term, "0.5 x/|x|");
  expect(spoiled(vector, [](Array& g, const Array&) { g -= vector * vector; }),
         Mistake::constant_term, "from each slope");
}

BOOST_AUTO_TEST_CASE(names_a_wrong_row_or_run) {
  const auto spoil_three = [](Array& g, const Array& x) {
    for (std::size_t i = 3; i < 6; ++i) {
      g.flat(i) = std::exp(x.flat(i));
    }
  };
  expect(spoiled(matrix, spoil_three), Mistake::block, "row 1 of x");
  expect(spoiled(vector, spoil_three), Mistake::block, "x(3) to x(5)");
}

BOOST_AUTO_TEST_CASE(treats_each_block_of_params_on_its_own) {
  const sb::Params point{{"a", Array{0.3, 0.4}}, {"b", Array{0.7, -0.2}}, {"c", 1.3}};
  const auto f = [](const sb::Params& p) {
    return sum(sin(p["a"])) + sum(sin(p["b"])) + sin(p["c"]);
  };
  const auto one_wrong = [](const sb::Params& p) {
    return sb::Params{{"c", cos(p["c"])}, {"a", cos(p["a"])}, {"b", exp(p["b"])}};
  };
  expect(sb::check_gradient(f, one_wrong, point), Mistake::block, "in one block, b,");
  const auto two_wrong = [](const sb::Params& p) {
    return sb::Params{{"a", -cos(p["a"])}, {"b", cos(p["b"])}, {"c", 2 * cos(p["c"])}};
  };
  const auto result = sb::check_gradient(f, two_wrong, point);
  expect(result, Mistake::sign, "in one block, a, the sign");
  BOOST_TEST(says(result, "in c, there is a constant factor"), result);
}

BOOST_AUTO_TEST_CASE(names_the_wrong_shape) {
  expect(spoiled(vector, [](Array& g, const Array&) { g.reshape({7, 1}); }), Mistake::shape,
         "(7, 1), but x has the shape (7)");
  expect(hand_written::check([](auto x) { return x[0]; }, {1, 2}, {1}), Mistake::shape, "(1)");
}

BOOST_AUTO_TEST_CASE(claims_no_pattern_where_there_is_none) {
  expect(spoiled(vector, [](Array& g, const Array& x) { g = xt::exp(x); }), Mistake::unknown,
         "no simple pattern");
  // One slope alone fits any factor and any missing term.
  expect(hand_written::check_slope([](double x) { return std::sin(x); }, 0.3, 0.7),
         Mistake::unknown, "no simple pattern");
}

BOOST_AUTO_TEST_CASE(is_not_misled_by_a_coincidence_at_one_point) {
  const auto cube = [](double x) { return x * x * x; };
  expect(sb::check_gradient(
             cube, [](double x) { return 3 * x * x - 6; }, 1.0),
         Mistake::constant_term, "of 6");
  expect(sb::check_gradient(
             cube, [](double x) { return 3 * x * x - 3 * x; }, 1.0),
         Mistake::proportional_term, "3 x");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(random_points)

BOOST_AUTO_TEST_CASE(find_a_bug_that_hides_at_one) {
  const auto cube = [](double x) { return x * x * x; };
  const auto wrong = [](double x) { return 3 * x; };
  BOOST_TEST(says(sb::check_gradient(cube, wrong, 1.0), "Try random points"));
  const auto result = sb::check_gradient(cube, wrong, 1.0, {.random_points = 3});
  BOOST_TEST(result.verdict == sb::Verdict::fail);
  BOOST_TEST(result.slopes.at(0).claimed == 3 * result.point.at(0));
  BOOST_TEST(says(result, "random point 1 of 3"));
}

BOOST_AUTO_TEST_CASE(stay_inside_the_domain) {
  const auto f = [](const Vector& x) { return std::log(1.01 - x[0]) + std::pow(x[1], 2.5); };
  const auto g = [](const Vector& x) {
    return Vector{-1 / (1.01 - x[0]), 2.5 * std::pow(x[1], 1.5)};
  };
  const auto result = sb::check_gradient(f, g, Vector{1, 0}, {.random_points = 10});
  BOOST_TEST(result);
  BOOST_TEST(says(result, "10 passed"), result);
}

BOOST_AUTO_TEST_CASE(give_no_pass_if_none_can_be_judged) {
  const auto f = [](double x) { return std::abs(x - 1) < 1e-7 ? x : std::nan(""); };
  const auto result = sb::check_gradient(f, [](double) { return 1.0; }, 1.0, {.random_points = 2});
  BOOST_TEST(result.verdict == sb::Verdict::undecided);
}

BOOST_AUTO_TEST_CASE(need_a_positive_spread) {
  const auto f = [](const Tensor& x) { return sum(x); };
  BOOST_CHECK_THROW(static_cast<void>(sb::check_gradient(f, vector, {.spread = 0})), sb::Error);
}

BOOST_AUTO_TEST_SUITE_END()
