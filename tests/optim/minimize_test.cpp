// The optimizers on the tape's gradients, as users call them.
#include <functional>
#include <switchback/optim.hpp>

#include "optim/by_hand.hpp"

namespace sb = switchback;
using boost::test_tools::tolerance;
using sb::Tensor;
using Array = xt::xarray<double>;

namespace {

using Function = std::function<Tensor(const Tensor&)>;

struct Case {
  std::string name;
  Function f;
  Array start;
  Array minimizer{};
};

Tensor rosenbrock(const Tensor& x) {
  return 100 * square(x[1] - square(x[0])) + square(1 - x[0]);
}

Tensor fourth(const Tensor& x) {
  return square(square(x));
}

double distance(const Array& a, const Array& b) {
  double most = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    most = std::max(most, std::abs(a.flat(i) - b.flat(i)));
  }
  return most;
}

std::vector<Case> traps() {
  using X = const Tensor&;
  const double inf = std::numeric_limits<double>::infinity();
  const auto cosh = [](X x) { return (exp(x) + exp(-x)) / 2; };
  return {
      {"NaN beyond the domain", [](X x) { return sum(50 * x - log(x)); }, {0.5}, {0.02}},
      {"inf beyond the domain",
       [=](X x) { return sum(where(x > 0, 50 * x - log(x), inf)); },
       {0.5},
       {0.02}},
      {"overflow",
       [](X x) { return sum(exp(2000 * x) - 4000 * x); },
       {-0.25},
       {std::log(2) / 2000}},
      {"steep start",
       [=](X x) { return fourth(x[0]) + square(x[0] - 1) + cosh(x[1]); },
       {1000, 50},
       {0.5897545123014584, 0}},
      {"minimizer at 0",
       [](X x) { return square(x[0]) + 7 * square(x[1] - x[0]); },
       {2, 3},
       {0, 0}},
      {"cancellation", [=](X x) { return cosh(x[0]) + cosh(x[0] + x[1] - 1) - 2; }, {3, 2}, {0, 1}},
      {"unused parameter", [](X x) { return square(x[0] - 1); }, {3, 7}, {1, 7}},
  };
}

std::vector<Case> hard_cases() {
  using X = const Tensor&;
  const auto powell = [](X x) {
    return square(x[0] + 10 * x[1]) + 5 * square(x[2] - x[3]) + fourth(x[1] - 2 * x[2]) +
           10 * fourth(x[0] - x[3]);
  };
  return {
      {"Rosenbrock", rosenbrock, {-1.2, 1}, {1, 1}},
      {"far start", [](X x) { return sum(fourth(x) + square(x - 1)); }, {1e10}, {0.5897545123}},
      {"quartic at 0", [](X x) { return sum(fourth(x)); }, {1.3, -0.4}, {0, 0}},
      {"quartic", [](X x) { return fourth(x[0] - 2) + square(x[1]); }, {1.3, 1}, {2, 0}},
      {"Powell singular", powell, {3, -1, 0, 1}, {0, 0, 0, 0}},
      {"hidden axis",
       [](X x) { return square(x[0] - 1) + 1e-20 * square(x[1] - 5); },
       {3, 0},
       {1, 5}},
      {"hidden diagonal",
       [](X x) { return 1e12 * square(x[0] + x[1] - 1) + square(x[1] - x[0] - 5); },
       {3, 0},
       {-2, 3}},
      {"kinks", [](X x) { return abs(x[0] - 1) + abs(x[1] + 2); }, {3, 7}, {1, -2}},
  };
}

std::vector<Case> cases_without_a_minimum() {
  using X = const Tensor&;
  const Tensor margins = Array{{1, 2}, {2, -1}, {0.5, 0.25}};
  const Tensor overlap = Array{{1, 0}, {1, 1}, {-1, -1}, {1, 1}};
  return {
      {"line", [](X x) { return -sum(x); }, {0}},
      {"exp", [](X x) { return sum(exp(-x)); }, {0}},
      {"reciprocal", [](X x) { return sum(1 / x); }, {1}},
      {"exp beside a bowl", [](X x) { return exp(-x[0]) + square(x[1] - 1); }, {0, 0}},
      {"falling valley", [](X x) { return exp(-sum(x)) + square(x[1] - x[0] - 1); }, {0, 0}},
      {"separable", [=](X w) { return sum(softplus(-matmul(margins, w))); }, {0, 0}},
      {"partly separable", [=](X w) { return sum(softplus(-matmul(overlap, w))); }, {0, 0}},
      {"saddle", [](X x) { return square(x[0]) - square(x[1]); }, {1, 0}},
      {"shallow saddle", [](X x) { return square(sum(x)) - 1e-3 * square(x[1] - x[0]); }, {1, 1}},
      {"start on a maximum", [](X x) { return -sum(square(x)); }, {0}},
      {"start on an inflection", [](X x) { return sum(x * x * x); }, {0}},
      {"start on a plateau", [](X x) { return -sum(exp(-square(x))); }, {100}},
  };
}

std::vector<sb::Method> searching_methods() {
  return {sb::LBFGS{}, sb::GradientDescent{}, sb::GradientDescent{sb::Bracketing{}},
          sb::Momentum{sb::Wolfe{}, 0.5}};
}

void check_solved(const Case& task, const sb::Method& method) {
  const auto fit = sb::minimize(task.f, task.start, method);
  BOOST_TEST_CONTEXT(task.name << ": " << fit) {
    BOOST_TEST(fit.converged());
    BOOST_TEST(distance(fit.x, task.minimizer) < 1e-6);
  }
}

/// Least squares through (0, 1), (1, 3), (2, 5) and (3, 7).
auto line_fit() {
  const Tensor X = Array{{1, 0}, {1, 1}, {1, 2}, {1, 3}};
  const Tensor y = Array{1, 3, 5, 7};
  return sb::mean_over(4, [=](const Tensor& w, const Tensor& rows) {
    return mean(square(matmul(X[rows], w) - y[rows]));
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(convergence)

BOOST_AUTO_TEST_CASE(every_line_search_gets_past_the_traps) {
  for (const Case& task : traps()) {
    for (const sb::Method& method : searching_methods()) {
      check_solved(task, method);
    }
  }
}

BOOST_AUTO_TEST_CASE(singular_and_badly_scaled_minima_are_reached) {
  for (const Case& task : hard_cases()) {
    check_solved(task, sb::LBFGS{});
  }
}

BOOST_AUTO_TEST_CASE(no_method_converges_where_there_is_no_minimum) {
  for (const Case& task : cases_without_a_minimum()) {
    for (const sb::Method& method : searching_methods()) {
      const auto fit = sb::minimize(task.f, task.start, method, {.max_iterations = 1500});
      BOOST_TEST((!fit.converged() && std::isfinite(fit.value)), task.name << ": " << fit);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_scale_and_offset_of_f_do_not_matter) {
  for (const double scale : {1e-200, 1e-12, 1.0, 1e12, 1e200}) {
    for (const double offset : {0.0, -1e6, 1e12}) {
      const auto f = [&](const Tensor& x) { return scale * (offset + rosenbrock(x)); };
      check_solved({fmt::format("{} ({} + f)", scale, offset), f, {-1.2, 1}, {1, 1}}, sb::LBFGS{});
    }
  }
}

BOOST_AUTO_TEST_CASE(the_scale_and_offset_of_x_do_not_matter) {
  for (const double scale : {1e-30, 1e-9, 1.0, 1e9, 1e30}) {
    for (const double offset : {0.0, -1.0, 1e4, 1e9}) {
      const auto f = [&](const Tensor& x) { return rosenbrock(x / scale - offset); };
      const auto fit = sb::minimize(f, Array{scale * (offset - 1.2), scale * (offset + 1)});
      BOOST_TEST(fit.converged(), fit);
      BOOST_TEST(std::abs(fit.x(1) / scale - offset - 1) < 1e-7 + 1e-14 * offset, fit);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_distant_minimum_is_found_to_its_own_scale) {
  const auto f = [](const Tensor& x) { return sum(fourth(x - 1e9) + square(x - 1e9 - 1)); };
  const auto fit = sb::minimize(f, Array{0});
  BOOST_TEST(fit.converged());
  BOOST_TEST(std::abs(fit.x(0) - 1e9 - 0.5897545123) < 1e-3);
}

BOOST_AUTO_TEST_CASE(nearly_equal_columns_do_not_end_a_fit_early) {
  sb::Random random(1);
  Array data = random.normal({60, 20}).array();
  for (std::size_t row = 0; row < 60; ++row) {
    data(row, 19) = data(row, 0) + 1e-5 * data(row, 19);
  }
  const Tensor X = data;
  const Tensor truth = 10 * random.normal({20});
  const auto fit = sb::minimize([&](const Tensor& w) { return sum(square(matmul(X, w - truth))); },
                                xt::zeros<double>({20}));
  BOOST_TEST(fit.converged());
  BOOST_TEST(distance(fit.x, truth.array()) < 1e-4);
}

BOOST_AUTO_TEST_CASE(softmax_converges_despite_its_flat_directions) {
  for (const sb::DType dtype : {sb::DType::float64, sb::DType::float32}) {
    sb::Random random(2);
    const Tensor X = random.normal({200, 12}, dtype);
    const Tensor best = random.normal({12, 5}, dtype) / 3;
    const auto log_chances = [&](const Tensor& W) {
      const Tensor scores = matmul(X, W);
      return scores - expand_dims(logsumexp(scores, 1), 1);
    };
    const Tensor targets = exp(log_chances(best));
    const auto loss = [&](const Tensor& W) { return -mean(targets * log_chances(W)); };
    for (const sb::Method& method : {sb::Method(sb::LBFGS{}), sb::Method(sb::Momentum{2, 0.5})}) {
      const auto fit = sb::minimize(loss, best * 0, method);
      BOOST_TEST(fit.converged(), fit);
      BOOST_TEST(fit.x.dtype() == dtype);
      BOOST_TEST(amax(abs(exp(log_chances(fit.x)) - targets)).item() <
                 (dtype == sb::DType::float32 ? 1e-4 : 1e-7));
      const auto again = sb::minimize(loss, fit.x, method);
      BOOST_TEST(again.converged(), "from its own answer: " << again);
    }
  }
}

BOOST_AUTO_TEST_CASE(an_exact_fit_with_zero_weights_converges_again_from_its_answer) {
  for (const sb::DType dtype : {sb::DType::float64, sb::DType::float32}) {
    sb::Random random(3);
    const Tensor X = random.normal({200, 30}, dtype);
    const Tensor truth = relu(random.normal({30}, dtype));
    const Tensor y = matmul(X, truth);
    const auto loss = [&](const Tensor& w) { return mean(square(matmul(X, w) - y)); };
    for (const sb::Method& method : {sb::Method(sb::LBFGS{}), sb::Method(sb::Momentum{0.2, 0.5})}) {
      const auto fit = sb::minimize(loss, truth * 0, method);
      BOOST_TEST(fit.converged(), fit);
      BOOST_TEST(amax(abs(fit.x - truth)).item() < (dtype == sb::DType::float32 ? 1e-4 : 1e-7));
      BOOST_TEST(sb::minimize(loss, fit.x, method).converged());
    }
  }
}

BOOST_AUTO_TEST_CASE(a_start_at_the_minimum_takes_no_steps) {
  for (const double at : {0.0, 3.0}) {
    const auto fit = sb::minimize([&](const Tensor& x) { return sum(square(x - at)); }, Array{at});
    BOOST_TEST((fit.converged() && fit.iterations == 0 && fit.x(0) == at));
  }
  const auto nothing = sb::minimize([](const sb::Params&) { return Tensor(2.0); }, sb::Params{});
  BOOST_TEST((nothing.converged() && nothing.iterations == 0 && nothing.value == 2));
}

BOOST_AUTO_TEST_CASE(a_start_outside_the_domain_is_left_alone) {
  const auto fit = sb::minimize([](const Tensor& x) { return sum(x - log(x)); }, Array{-1});
  BOOST_TEST(fit.status == sb::Status::non_finite_start);
  BOOST_TEST(fit.x(0) == -1);
}

BOOST_AUTO_TEST_CASE(an_unbounded_objective_diverges_at_a_finite_point) {
  const auto falling = [](const Tensor& x) { return -sum(x); };
  const auto wide = sb::minimize(falling, Array{0});
  const auto narrow = sb::minimize(falling, xt::xarray<float>{0});
  BOOST_TEST((wide.status == sb::Status::diverged && std::isfinite(wide.x(0))));
  BOOST_TEST((narrow.status == sb::Status::diverged && std::isfinite(narrow.x(0))));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(interface)

BOOST_AUTO_TEST_CASE(results_come_back_in_the_callers_type) {
  const auto loss = [](const sb::Params& p) {
    return sum(square(p["w"] - 2)) + square(p["b"] + 1);
  };
  const sb::Params start{{"w", xt::zeros<float>({2, 3})}, {"b", 0.0}};
  const sb::Result<sb::Params> fit = sb::minimize(loss, start, {.history = true});
  BOOST_TEST(fit.converged());
  BOOST_TEST(fit.x["w"].dtype() == sb::DType::float32);
  BOOST_TEST(fit.x["w"].array()(1, 2) == 2, tolerance(1e-4));
  BOOST_TEST(fit.x["b"].item() == -1, tolerance(1e-7));
  BOOST_TEST(to_string(fit.gradient["w"].shape()) == "(2, 3)");
  BOOST_TEST(fit.history.front().x["b"].item() == 0);
  BOOST_TEST(fit.history.front().value == 25);
}

BOOST_AUTO_TEST_CASE(maximize_reports_the_objectives_own_value_and_gradient) {
  const auto hill = [](const Tensor& x) { return 5 - sum(square(x - 2)); };
  double seen = 0;
  const auto watch = [&](const sb::Progress& progress) { seen = progress.value; };
  const auto halfway = sb::maximize(hill, Array{0}, sb::GradientDescent{0.25},
                                    {.max_iterations = 1, .history = true, .callback = watch});
  BOOST_TEST((halfway.x(0) == 1 && halfway.value == 4 && halfway.gradient(0) == 2));
  BOOST_TEST((seen == 4 && halfway.history[0].value == 1));
  const auto top = sb::maximize(hill, Array{0});
  BOOST_TEST(top.converged());
  BOOST_TEST(top.value == 5, tolerance(1e-14));
}

BOOST_AUTO_TEST_CASE(a_mean_over_examples_serves_every_method) {
  const Array start{0, 0};
  const sb::BatchOptions batches{.epochs = 2000, .batch_size = 3};
  for (const auto& fit : {sb::minimize(line_fit(), start),
                          sb::minimize(line_fit(), start, sb::Momentum{}, {.max_iterations = 999}),
                          sb::minimize(line_fit(), start, sb::Momentum{}, batches),
                          sb::minimize(line_fit(), start, sb::SGD{0.05}, {.epochs = 2000})}) {
    BOOST_TEST(distance(fit.x, {1, 2}) < 1e-6);
  }
  BOOST_TEST(sb::grad(line_fit(), Array{1, 1})(1) == -7, tolerance(1e-14));
  by_hand::check_refused([] { sb::mean_over(0, line_fit().batch_mean); }, "examples is 0");
}

BOOST_AUTO_TEST_CASE(a_result_prints_its_status_reason_and_numbers) {
  const auto fit = sb::minimize([](const Tensor& x) { return sum(x * x); }, Array{2, 3},
                                sb::GradientDescent{0.25}, {.max_iterations = 1});
  BOOST_TEST(fmt::format("{}", fit) ==
             "budget_spent: max_iterations, 1, came before convergence\n"
             "  value        3.25\n"
             "  x            {1, 1.5}\n"
             "  gradient     {2, 3}\n"
             "  iterations   1\n"
             "  evaluations  2");
}

BOOST_AUTO_TEST_SUITE_END()
