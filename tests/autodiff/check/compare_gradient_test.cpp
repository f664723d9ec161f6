#include <boost/test/unit_test.hpp>

#include "hand_written.hpp"
#include "objectives.hpp"

namespace sb = switchback;
using hand_written::says;
using objectives::Vector;
using sb::Scalar;
using sb::Tensor;
using sb::Verdict;
using Array = xt::xarray<double>;

BOOST_AUTO_TEST_SUITE(compare_gradient)

BOOST_AUTO_TEST_CASE(passes_right_gradients_and_fails_an_error_of_1e_11_in_the_steepest_slope) {
  sb::Random random(2);
  for (const objectives::Objective& objective : objectives::all()) {
    const auto right = [&](const Vector& x) { return objective.gradient(x); };
    const auto nearly = [&](const Vector& x) {
      Vector slopes = right(x);
      *std::ranges::max_element(slopes, {}, [](double g) { return std::abs(g); }) *= 1 + 1e-11;
      return slopes;
    };
    for (int point = 0; point < 50; ++point) {
      const Vector x = objectives::draw_point(random);
      BOOST_TEST_CONTEXT(objective.name << ", point " << point) {
        BOOST_TEST(sb::compare_gradient(objective.recorded, right, x));
        BOOST_TEST(sb::compare_gradient(objective.recorded, nearly, x).verdict == Verdict::fail);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(allows_for_terms_that_cancel_on_the_tape) {
  const Tensor noise = sb::Random(3).normal({100'000, 3});
  const Tensor centred = noise - mean(noise, 0);
  const auto f = [&](const Tensor& w) { return sum(matmul(centred, w)); };
  BOOST_TEST(sb::compare_gradient(f, [](const Array&) { return Array{0, 0, 0}; }, Array{1, 2, 3}));
  BOOST_TEST(
      !sb::compare_gradient(f, [](const Array&) { return Array{0, 1e-6, 0}; }, Array{1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(measures_the_terms_of_scalar_code) {
  const auto cancels = [](Scalar x) { return 0.1 * x + 0.2 * x - 0.3 * x; };
  BOOST_TEST(sb::compare_gradient(cancels, [](double) { return 1e-17; }, 2.0));
  const auto square = [](Scalar x) { return x * x; };
  const auto nearly = [](double x) { return 2 * x * (1 + 2e-13); };
  BOOST_TEST(sb::compare_gradient(square, nearly, 0.3).verdict == Verdict::fail);
}

BOOST_AUTO_TEST_CASE(does_not_fail_a_saturated_tanh) {
  const auto f = [](Scalar x) { return tanh(x); };
  const auto right = [](double x) { return 1 - std::tanh(x) * std::tanh(x); };
  const auto wrong = [](double x) { return 1 - std::tanh(x); };
  for (const double x : {15.0, 25.0}) {
    BOOST_TEST(sb::compare_gradient(f, right, x).verdict == Verdict::undecided, x);
    BOOST_TEST(sb::compare_gradient(f, wrong, x).verdict == Verdict::fail, x);
  }
}

BOOST_AUTO_TEST_CASE(names_a_mistake_in_all_of_many_slopes) {
  const auto f = [](const Tensor& x) { return sum(x * x); };
  const auto halved = [](const Array& x) { return x; };
  const Array x = xt::linspace<double>(0.5, 2, 100'000);
  BOOST_TEST(sb::compare_gradient(f, halved, x).mistake == sb::Mistake::factor);
}

BOOST_AUTO_TEST_CASE(allows_for_terms_that_cancel_in_the_hand_written_gradient) {
  const auto f = [](Scalar x) { return pow(x - 30, 4); };
  const auto expanded = [](double x) { return 4 * x * x * x - 360 * x * x + 10'800 * x - 108'000; };
  for (const double x : {30.7, 30.3, 29.9}) {
    BOOST_TEST(sb::compare_gradient(f, expanded, x));
    BOOST_TEST(!sb::compare_gradient(f, [&](double at) { return expanded(at) + 1e-8; }, x));
  }
  BOOST_TEST(says(sb::compare_gradient(f, expanded, 30.0001), "large terms that cancel"));
}

BOOST_AUTO_TEST_CASE(passes_at_a_minimum) {
  const auto f = [](Scalar x) { return square(3 * x - 0.7); };
  BOOST_TEST(sb::compare_gradient(f, [](double x) { return 18 * x - 4.2; }, 0.7 / 3));
}

BOOST_AUTO_TEST_CASE(allows_for_a_long_naive_sum) {
  constexpr std::size_t count = 1'000'000;
  const Tensor tenths = sb::full({count}, 0.1);
  const auto naive = [](const Array& /*x*/) {
    double total = 0;
    for (std::size_t i = 0; i < count; ++i) {
      total += 0.1;
    }
    return total;
  };
  BOOST_TEST(
      sb::compare_gradient([&](const Tensor& x) { return sum(x * tenths); }, naive, Array{2.0}));
}

BOOST_AUTO_TEST_CASE(follows_float32) {
  const auto f = [](const Tensor& x) { return sum(sin(x) * x); };
  using Floats = xt::xarray<float>;
  const auto g = [](const Floats& x) { return Floats(xt::cos(x) * x + xt::sin(x)); };
  BOOST_TEST(sb::compare_gradient(f, g, Floats{0.3F, 2.0287F}));
  BOOST_TEST(!sb::compare_gradient(
      f, [&](const Floats& x) { return Floats(1.0001F * g(x)); }, Floats{0.3F, 0.8F}));
}

BOOST_AUTO_TEST_CASE(does_not_judge_a_convention_at_a_kink) {
  const auto f = [](Scalar x) { return relu(x); };
  const auto result = sb::compare_gradient(f, [](double x) { return x > 0 ? 1.0 : 0.0; }, 0.0);
  BOOST_TEST(result.verdict == Verdict::undecided);
  BOOST_TEST(says(result, "kink"));
}

BOOST_AUTO_TEST_CASE(names_the_mistake) {
  const auto f = [](const Tensor& x) { return sum(exp(x)) + 1e-9 * sum(x * x); };
  const auto result =
      sb::compare_gradient(f, [](const Array& x) { return xt::exp(x); }, Array{0.3, -0.8, 1.1});
  BOOST_TEST(result.mistake == sb::Mistake::proportional_term, result);
  BOOST_TEST(says(result, "2e-09 x"), result);
}

BOOST_AUTO_TEST_CASE(gives_no_pass_for_nan) {
  const auto root = [](Scalar x) { return sqrt(x); };
  const auto nan = [](double) { return std::nan(""); };
  BOOST_TEST(sb::compare_gradient(root, nan, 2.0).verdict == Verdict::fail);
  BOOST_TEST(says(sb::compare_gradient(root, nan, -1.0), "outside the domain"));
}

BOOST_AUTO_TEST_SUITE_END()
