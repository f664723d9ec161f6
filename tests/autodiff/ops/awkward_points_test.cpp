// Kinks, poles, tails and values that were not selected. The right values are from calculus.
#include <numbers>
#include "support/instruction_sets.hpp"
#include "support/tensors.hpp"

using namespace support;

namespace {

using Function = Tensor (*)(const Tensor&);

/// Checks a function on one number, and on enough elements to be tiled.
void check_on_tensors(Function function, double x, double value, double slope, int line) {
  on_each_instruction_set([&] {
    for (const sb::Engine engine : {sb::Engine::fused, sb::Engine::reference}) {
      for (const Shape& shape : {Shape{}, Shape{5003}}) {
        const sb::EngineScope scope(engine);
        const Tensor point = sb::broadcast(x, shape);
        const Tensor gradient =
            sb::grad([&](const Tensor& at) { return sum(function(at)); }, point);
        BOOST_TEST_CONTEXT("line " << line << ", shape " << shape) {
          BOOST_TEST(near(function(point), sb::broadcast(value, shape)));
          BOOST_TEST(near(gradient, sb::broadcast(slope, shape)));
        }
      }
    }
  });
}

/// Checks a generic function through tensors, through a Scalar, and through a Scalar in a nested
/// recording, where the sweep applies the rules and not stored slopes.
template <class Generic>
void check_slope(Generic function, double x, double value, double slope,
                 int line = __builtin_LINE()) {
  check_on_tensors(function, x, value, slope, line);
  double nested = 0;
  const auto outer = [&](sb::Scalar at) {
    nested = detach(sb::grad(function, at)).item();
    return at;
  };
  static_cast<void>(sb::grad(outer, x));
  BOOST_TEST_CONTEXT("line " << line << ", as a Scalar") {
    BOOST_TEST(near(sb::value_and_grad(function, x).value, value));
    BOOST_TEST(near(sb::grad(function, x), slope));
    BOOST_TEST(near(nested, slope));
  }
}

void check_gradient_is(Function function, const Array& x, const Array& want,
                       int line = __builtin_LINE()) {
  on_each_instruction_set([&] {
    BOOST_TEST_INFO("line " << line);
    BOOST_TEST(near(sb::grad(function, x), want));
  });
}

using X = const Tensor&;

}  // namespace

BOOST_AUTO_TEST_SUITE(awkward_points)

BOOST_AUTO_TEST_CASE(a_kink_has_the_mean_of_its_slopes) {
  check_slope([](const auto& x) { return abs(x); }, 0, 0, 0);
  check_slope([](const auto& x) { return relu(x); }, 0, 0, 0.5);
  check_slope([](const auto& x) { return minimum(x, 1); }, 1, 1, 0.5);
  check_slope([](const auto& x) { return relu(x) - relu(-x); }, 0, 0, 1);
  check_slope([](const auto& x) { return maximum(x, 0) + log1p(exp(-abs(x))); }, 0,
              std::numbers::ln2, 0.5);
  check_gradient_is([](X v) { return amax(v); }, {4, 1, 4, 4}, {1. / 3, 0, 1. / 3, 1. / 3});
}

BOOST_AUTO_TEST_CASE(powers_are_right_at_zero_and_below) {
  check_slope([](const auto& x) { return pow(x, 2); }, 0, 0, 0);
  check_slope([](const auto& x) { return pow(x, 0); }, 0, 1, 0);
  check_slope([](const auto& x) { return pow(x, 1); }, 0, 0, 1);
  check_slope([](const auto& x) { return pow(x, 2.5); }, 0, 0, 0);
  check_slope([](const auto& x) { return pow(x, 0.5); }, 0, 0, inf);
  check_slope([](const auto& x) { return pow(x, 3); }, -2, -8, 12);
  check_slope([](const auto& y) { return pow(0, y); }, 3, 0, 0);
  check_slope([](const auto& y) { return pow(-2, y); }, 3, -8, not_a_number);
  check_slope([](const auto& x) { return sqrt(x); }, 0, 0, inf);
  check_slope([](const auto& x) { return sqrt(-x); }, 0, 0, -inf);
}

BOOST_AUTO_TEST_CASE(what_is_not_selected_contributes_nothing) {
  check_slope([](const auto& x) { return where(x > 0, sqrt(x), 0); }, -4, 0, 0);
  check_slope([](const auto& x) { return where(x > 0, x * log(x), 0); }, 0, 0, 0);
  check_slope([](const auto& x) { return where(x < 30, log1p(exp(x)), x); }, 800, 800, 1);
  check_slope([](const auto& x) { return where(x == 0, 1, sin(x) / x); }, 0, 1, 0);
  check_slope([](const auto& x) { return sqrt(maximum(x, 0)); }, -2, 0, 0);
  check_slope([](const auto& x) { return maximum(log(x), -1); }, 0, -1, 0);
  check_gradient_is([](X v) { return log(v)[0]; }, {2, 0}, {0.5, 0});
  check_gradient_is([](X v) { return sum(sqrt(v)[Indices{1, 1}]); }, {0, 4, -1}, {0, 0.5, 0});
  check_gradient_is([](X v) { return amax(log(v)); }, {0, 2}, {0, 0.5});
}

BOOST_AUTO_TEST_CASE(rows_of_nan_that_are_masked_out_leave_a_product_clean) {
  // Sizes that take each kind of product kernel.
  for (const auto& [rows, columns, outputs] :
       {std::array<std::size_t, 3>{7, 3, 1}, {3000, 20, 1}, {500, 9, 12}, {600, 64, 64}}) {
    Array data = xt::ones<double>({rows, columns});
    data(2, 1) = not_a_number;
    data(4, 0) = inf;
    const Tensor is_clean = sum(Tensor(data), 1, sb::keep_dims) == columns;
    const auto loss = [&](X w) { return sum(where(is_clean, matmul(data, w), 0)); };
    const Shape shape{columns, outputs};
    BOOST_TEST(same(sb::grad(loss, sb::broadcast(1.0, shape)),
                    sb::broadcast(static_cast<double>(rows - 2), shape)));
  }
}

BOOST_AUTO_TEST_CASE(an_infinite_adjoint_times_a_flat_slope_is_zero) {
  check_gradient_is([](X v) { return sqrt(sum(v * v)); }, {0, 0}, {0, 0});
  check_gradient_is([](X v) { return sqrt(matmul(v, v)); }, {0, 0}, {0, 0});
}

BOOST_AUTO_TEST_CASE(a_zero_from_arithmetic_does_not_hide_a_pole) {
  check_slope([](const auto& x) { return square(sqrt(x)); }, 0, 0, not_a_number);
  check_slope([](const auto& x) { return where(x < 1, square(sqrt(x)), 0); }, 0, 0, not_a_number);
  check_slope([](const auto& x) { return square(pow(x, 0.5)); }, 0, 0, not_a_number);
}

BOOST_AUTO_TEST_CASE(outside_the_domain_the_slope_is_nan) {
  check_slope([](const auto& x) { return log(x); }, -2, not_a_number, not_a_number);
  check_slope([](const auto& x) { return log1p(x); }, -2, not_a_number, not_a_number);
  check_slope([](const auto& x) { return sqrt(x); }, -2, not_a_number, not_a_number);
}

BOOST_AUTO_TEST_CASE(tails_keep_their_digits) {
  check_slope([](const auto& x) { return softplus(x); }, 800, 800, 1);
  check_slope([](const auto& x) { return softplus(x); }, -40, std::exp(-40), std::exp(-40));
  check_slope([](const auto& x) { return sigmoid(x); }, 42, 1, std::exp(-42));
  check_slope([](const auto& x) { return sigmoid(x); }, -800, 0, 0);
  check_slope([](const auto& x) { return 1 / (1 + exp(-x)); }, -800, 0, 0);
  check_slope([](const auto& x) { return tanh(x); }, 22, 1, 4 * std::exp(-44));
  check_slope([](const auto& x) { return log1p(x); }, 1e-20, 1e-20, 1);
  check_slope([](const auto& y) { return 3e200 / y; }, 2e200, 1.5, -7.5e-201);
  check_slope([](const auto& y) { return 0 / y; }, 1e-200, 0, 0);
}

BOOST_AUTO_TEST_CASE(logsumexp_has_its_limits_at_infinity) {
  const Function total = [](X v) { return logsumexp(v); };
  const double share = 1 / (1 + std::numbers::e);
  check_gradient_is(total, {1000, 999}, {1 - share, share});
  check_gradient_is(total, {3e17, 3e17}, {0.5, 0.5});
  check_gradient_is(total, {-inf, 0.5, 1.5}, {0, share, 1 - share});
  check_gradient_is(total, {inf, 1}, {1, 0});
  check_gradient_is(total, {-inf, -inf}, {0, 0});
  BOOST_TEST(near(total(Array{1000, 999}), 1000 + std::log1p(std::exp(-1))));
  BOOST_TEST(near(total(Array{-50, 0}), std::exp(-50)));
  BOOST_TEST(near(total(Array{0, 0, -50}), std::log(2)));
  BOOST_TEST(same(total(Array{inf, 1}), inf));
  BOOST_TEST(same(total(Array{-inf, -inf}), -inf));
  BOOST_TEST(same(total(Array{1, not_a_number}), not_a_number));
}

BOOST_AUTO_TEST_SUITE_END()
