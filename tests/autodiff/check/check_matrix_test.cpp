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
using Rows = std::vector<Vector>;

namespace {

const Vector point{0.4, 1.3};

Vector curve(const Vector& x) {
  return {x[0] * x[1], std::sin(x[0]), std::exp(x[1])};
}

Rows curve_jacobian(const Vector& x) {
  return {{x[1], x[0]}, {std::cos(x[0]), 0}, {0, std::exp(x[1])}};
}

double objective(const Vector& x) {
  return std::sin(x[0]) * x[1] * x[1] * x[1];
}

Vector gradient(const Vector& x) {
  return {std::cos(x[0]) * x[1] * x[1] * x[1], 3 * std::sin(x[0]) * x[1] * x[1]};
}

Array hessian(const Vector& x) {
  const double mixed = 3 * std::cos(x[0]) * x[1] * x[1];
  return {{-objective(x), mixed}, {mixed, 6 * std::sin(x[0]) * x[1]}};
}

Array halved_corner(const Vector& x) {
  Array h = hessian(x);
  h(1, 1) /= 2;
  return h;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(check_matrix)

BOOST_AUTO_TEST_CASE(a_right_jacobian_passes_at_the_cost_of_its_columns) {
  const auto result = sb::check_jacobian(curve, curve_jacobian, point);
  BOOST_TEST(result);
  BOOST_TEST(result.slopes.size() == 6U);
  BOOST_TEST(result.evaluations <= 2 * 12 + 2U);
}

BOOST_AUTO_TEST_CASE(a_wrong_entry_of_a_jacobian_is_named) {
  const auto flipped = [](const Vector& x) {
    Rows rows = curve_jacobian(x);
    rows[1][0] *= -1;
    return rows;
  };
  BOOST_TEST(says(sb::check_jacobian(curve, flipped, point), "in J(1, 0), the sign is flipped"));
}

BOOST_AUTO_TEST_CASE(the_tail_of_a_decay_does_not_stop_a_pass) {
  const Array times = xt::linspace<double>(0, 50, 200);
  const auto residuals = [&](double rate) {
    return Array(xt::exp(-rate * times) - xt::sin(times));
  };
  const auto slopes = [&](double rate) { return Array(-times * xt::exp(-rate * times)); };
  const auto wrong_tail = [&](double rate) {
    Array column = slopes(rate);
    column(70) *= 2;  // 1e-8 of the steepest
    return column;
  };
  BOOST_TEST(sb::check_jacobian(residuals, slopes, 1.3));
  BOOST_TEST(sb::check_jacobian(residuals, wrong_tail, 1.3).verdict == sb::Verdict::fail);
}

BOOST_AUTO_TEST_CASE(second_differences_cost_twelve_evaluations_for_a_symmetric_pair) {
  const auto result = sb::check_hessian(objective, hessian, point);
  BOOST_TEST(result);
  BOOST_TEST(result.evaluations <= 3 * 12 + 3U);
}

BOOST_AUTO_TEST_CASE(a_transposed_jacobian_is_called_so) {
  const auto tall = [](const Vector& x) {
    return Rows{{x[1], std::cos(x[0]), 0}, {x[0], 0, std::exp(x[1])}};
  };
  const auto result = sb::check_jacobian(curve, tall, point);
  BOOST_TEST(result.mistake == Mistake::shape);
  BOOST_TEST(says(result, "transposed"));
  const auto square = [](const Vector& x) { return Vector{x[0] * x[1], std::sin(x[0])}; };
  const auto by_columns = [](const Vector& x) { return Rows{{x[1], std::cos(x[0])}, {x[0], 0}}; };
  BOOST_TEST(sb::check_jacobian(square, by_columns, point).mistake == Mistake::transposed);
}

BOOST_AUTO_TEST_CASE(ragged_rows_are_the_wrong_shape) {
  const auto ragged = [](const Vector&) { return Rows{{1, 2}, {3}, {4, 5, 6}}; };
  BOOST_TEST(sb::check_jacobian(curve, ragged, point).mistake == Mistake::shape);
}

BOOST_AUTO_TEST_CASE(a_hessian_is_checked_from_values_or_gradients_or_both) {
  BOOST_TEST(sb::check_hessian(objective, hessian, point));
  BOOST_TEST(sb::check_hessian(gradient, hessian, point));
  BOOST_TEST(sb::check_hessian(objective, gradient, hessian, point));
  for (const auto& result : {sb::check_hessian(objective, halved_corner, point),
                             sb::check_hessian(gradient, halved_corner, point),
                             sb::check_hessian(objective, gradient, halved_corner, point)}) {
    BOOST_TEST(says(result, "in H(1, 1), there is a constant factor: the claim is 1/2"), result);
  }
}

BOOST_AUTO_TEST_CASE(second_differences_follow_the_scale_of_x) {
  const auto f = [](double x) { return std::log(x); };
  for (const double x : {1e-8, 0.5, 1e8}) {
    BOOST_TEST(sb::check_hessian(f, [](double at) { return -1 / (at * at); }, x));
    BOOST_TEST(
        sb::check_hessian(f, [](double at) { return 1 / (at * at); }, x).mistake == Mistake::sign);
  }
}

BOOST_AUTO_TEST_CASE(second_differences_pass_the_zeros_of_a_separable_function) {
  const auto f = [](const Vector& x) { return std::exp(x[0]) + std::sin(x[1]) + 3 * x[2]; };
  const auto h = [](const Vector& x) {
    return Rows{{std::exp(x[0]), 0, 0}, {0, -std::sin(x[1]), 0}, {0, 0, 0}};
  };
  BOOST_TEST(sb::check_hessian(f, h, Vector{0.3, 1.2, -0.7}));
}

BOOST_AUTO_TEST_CASE(a_hessian_that_fits_a_wrong_gradient_fails) {
  const auto doubled = [](const Vector& x) { return 2 * objective(x); };
  BOOST_TEST(says(sb::check_hessian(doubled, gradient, hessian, point), "fail: the gradient"));
}

BOOST_AUTO_TEST_CASE(the_tape_is_checked_too) {
  const Array x{0.4, 1.3, -0.2};
  BOOST_TEST(sb::check_jacobian([](const Tensor& v) { return softmax(v); }, x));
  BOOST_TEST(sb::check_hessian([](const Tensor& v) { return logsumexp(v); }, x));
  BOOST_TEST(!sb::check_jacobian([](const Tensor& v) { return v * detach(v); }, x));
  // The first derivative is right, but is recorded as a constant.
  const auto linearized = [](const Tensor& v) { return sum(exp(detach(v)) * (1 + v - detach(v))); };
  BOOST_TEST(says(sb::check_hessian(linearized, x), "fail: the Hessian"));
}

BOOST_AUTO_TEST_SUITE_END()
