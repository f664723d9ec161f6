// Parameters of very different sizes, and minima that are flat.
#include <switchback/optim.hpp>

#include "optim/by_hand.hpp"

namespace sb = switchback;
using sb::Tensor;
using Array = xt::xarray<double>;
using X = const Tensor&;

namespace {

void check_near(const sb::Result<Array>& fit, const Array& minimizer) {
  BOOST_TEST_CONTEXT(fit) {
    BOOST_TEST(fit.converged());
    for (std::size_t i = 0; i < minimizer.size(); ++i) {
      BOOST_TEST(fit.x(i) == minimizer(i), boost::test_tools::tolerance(1e-6));
    }
  }
}

/// Examples times their labels, which some weights make all positive.
Tensor separable_examples(std::uint64_t seed, std::size_t features) {
  const Tensor examples = sb::Random(seed).normal({40, features});
  return where(sum(examples, 1, sb::keep_dims) > 0, examples, -examples);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(scales)

BOOST_AUTO_TEST_CASE(a_huge_parameter_does_not_loosen_the_others) {
  for (const double huge : {1e6, 1e9, 1e12}) {
    const auto minimize_beside = [&](const auto& rest, const Array& start) {
      return sb::minimize([&](X p) { return square(p[0] - huge) + rest(p); }, start);
    };
    const auto quadratic = [](X p) { return square(p[1] - 1e-3) / 100; };
    const auto quartic = [](X p) { return square(square(p[1] - 1e-3)); };
    const auto rate = [&](X p) { return huge * p[1] - log(p[1]); };
    const auto rosenbrock = [](X p) { return 100 * square(p[2] - p[1] * p[1]) + square(1 - p[1]); };
    const auto valley = [](X p) {
      return square(p[1] + p[2] - 1) + 1e-10 * square(p[2] - p[1] - 5);
    };
    check_near(minimize_beside(quadratic, {0, 0}), {huge, 1e-3});
    check_near(minimize_beside(quartic, {0, 1}), {huge, 1e-3});
    check_near(minimize_beside(rate, {1, 1}), {huge, 1 / huge});
    check_near(minimize_beside(rosenbrock, {0, -1.2, 1}), {huge, 1, 1});
    check_near(minimize_beside(valley, {0, 3, 0}), {huge, -2, 3});
  }
}

BOOST_AUTO_TEST_CASE(a_huge_parameter_does_not_hide_a_saddle) {
  for (const double huge : {1e6, 1e9, 1e12, 1e20}) {
    for (const double top : {0.0, 1.0}) {
      const auto f = [&](X p) { return square(p[0] - huge) + square(square(p[1] - top) - 1e-4); };
      BOOST_TEST(sb::minimize(f, Array{1, top}).status == sb::Status::stalled);
    }
  }
}

BOOST_AUTO_TEST_CASE(many_steep_parameters_do_not_hide_a_saddle_that_the_start_lies_on) {
  const Tensor weights = xt::arange<double>(200);
  const auto f = [&](X p) { return sum(weights * square(p - 1)) + square(p[0] * p[0] - 0.01); };
  BOOST_TEST(sb::minimize(f, xt::zeros<double>({200})).status == sb::Status::stalled);
}

BOOST_AUTO_TEST_CASE(elements_that_barely_leave_zero_do_not_hold_a_run_up) {
  // The minimizer falls by (3 - sqrt(5)) / 2 an element, from (sqrt(5) - 1) / 2.
  const auto smoothed_spike = [](X p) {
    return sum(square(view(p, xt::range(1, 200)) - view(p, xt::range(0, 199)))) + sum(p * p) -
           2 * p[0];
  };
  const auto fit = sb::minimize(smoothed_spike, xt::zeros<double>({200}));
  check_near(fit, {(std::sqrt(5) - 1) / 2, std::sqrt(5) - 2});
  BOOST_TEST(fit.evaluations < 150U);
}

BOOST_AUTO_TEST_CASE(a_decay_is_fitted_in_any_units) {
  const Tensor t = xt::linspace<double>(0, 1e5, 50);
  for (const double amount : {1.0, 1e8, 1e12, 1e20}) {
    const Tensor y = amount * exp(-3e-5 * t);
    const auto loss = [&](X p) { return sum(square(p[0] * exp(-p[1] * t) - y)); };
    check_near(sb::minimize(loss, Array{amount / 2, 1e-5}), {amount, 3e-5});
    check_near(sb::minimize(loss, Array{amount * 3, 1e-4}), {amount, 3e-5});
  }
}

BOOST_AUTO_TEST_CASE(a_logistic_regression_is_fitted_with_features_in_any_units) {
  sb::Random random(1);
  for (const double decades : {4.0, 8.0}) {
    const Tensor units = pow(10.0, Tensor(xt::linspace<double>(0, decades, 30)));
    const Tensor features = random.normal({500, 30}) * units;
    const Tensor truth = 0.3 / units;
    const Tensor chances = sigmoid(matmul(features, truth));
    const auto loss = [&](X w) {
      const Tensor scores = matmul(features, w);
      return sum(softplus(scores) - chances * scores);
    };
    check_near(sb::minimize(loss, xt::zeros<double>({30}), {.max_iterations = 500}), truth.array());
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(flat_regions)

BOOST_AUTO_TEST_CASE(a_satisfied_hinge_loss_has_converged) {
  for (const sb::DType dtype : {sb::DType::float64, sb::DType::float32}) {
    const Tensor wide = separable_examples(1, 10);
    const Tensor examples = dtype == sb::DType::float32 ? sb::cast<float>(wide) : wide;
    for (const double power : {1.0, 2.0}) {
      const auto loss = [&](X w) { return mean(pow(relu(1 - matmul(examples, w)), power)); };
      const auto fit = sb::minimize(loss, 0 * examples[0]);
      BOOST_TEST((fit.converged() && fit.value < 1e-12), fit);
      BOOST_TEST(sb::minimize(loss, fit.x).converged());
    }
  }
}

BOOST_AUTO_TEST_CASE(a_floor_may_be_raised_or_hold_only_some_parameters) {
  const auto raised = sb::minimize([](X p) { return 5 + sum(relu(1 - p)); }, Array{-3.3, -7, 0});
  BOOST_TEST((raised.converged() && raised.value == 5), raised);
  const auto beside = [](X p) { return square(p[0] - 2) + relu(1 - p[1]); };
  check_near(sb::minimize(beside, Array{0, -3.3}), {2});
}

BOOST_AUTO_TEST_CASE(a_slope_that_rounding_has_erased_is_no_floor) {
  const std::vector<std::function<Tensor(X)>> objectives{
      [](X p) { return sum(1 - tanh(p)); }, [](X p) { return 1e100 * sum(exp(-p)); },
      [](X p) { return sum(exp(-square(p + 0.1))); },
      [](X p) { return exp(-p[0]) + relu(1 - p[1]); }};
  for (const auto& f : objectives) {
    for (const double start : {-15.0, 0.0, 3.0, 15.0}) {
      const auto fit = sb::minimize(f, Array{start, -2.2});
      BOOST_TEST(!fit.converged(), fit);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_step_that_overshoots_onto_a_shelf_has_not_converged) {
  const auto saturated = [](X p) { return sum(square(tanh(3000 * p) - 0.5)); };
  const auto dead = [](X p) { return sum(square(relu(100 * p) - 1)); };
  BOOST_TEST(sb::minimize(saturated, Array{-1e-3}).status == sb::Status::stalled);
  BOOST_TEST(sb::minimize(dead, Array{0.5}).status == sb::Status::stalled);
}

BOOST_AUTO_TEST_CASE(separable_data_never_end_a_logistic_regression_as_converged) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Tensor examples = separable_examples(seed, 2 + seed % 9);
    const Tensor labels = sb::cast<double>(sb::Random(seed).normal({40}) > 0);
    const auto loss = [&](X w) {
      const Tensor scores = (2 * labels - 1) * matmul(examples, w);
      return sum(softplus(scores) - labels * scores);  // its slope rounds to 0 for one class
    };
    const auto fit = sb::minimize(loss, 0 * examples[0]);
    BOOST_TEST(!fit.converged(), fit);
  }
}

BOOST_AUTO_TEST_SUITE_END()
