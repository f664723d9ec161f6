// Every method on every kind of problem that suits it, with derivatives from the tape.
#include <switchback/optim.hpp>

#include "optim/driver/runs.hpp"

using namespace by_hand;
using sb::Tensor;
using Array = xt::xarray<double>;

namespace {

struct Task {
  std::string_view name;
  Tensor (*f)(const Tensor&);
  Array start;
  Array best;
};

/// Smooth and convex, with curvatures near 1.
std::vector<Task> gentle_tasks() {
  return {{"bowl",
           [](const Tensor& x) { return square(x[0] - 1) + 3 * square(x[1] + 2) + x[0] * x[1]; },
           {0, 0},
           {24.0 / 11, -26.0 / 11}},
          {"Poisson",
           [](const Tensor& x) { return sum(exp(x) - Array{2, 3} * x); },
           {0, 0},
           {std::log(2), std::log(3)}},
          {"logistic",
           [](const Tensor& x) { return sum(softplus(x) - 0.25 * x) * 4; },
           {1, -3},
           {-std::log(3), -std::log(3)}}};
}

std::vector<Task> hard_tasks() {
  return {{"valley",
           [](const Tensor& x) { return 100 * square(x[1] - square(x[0])) + square(1 - x[0]); },
           {-1.2, 1},
           {1, 1}},
          {"beside a saddle",
           [](const Tensor& x) { return square(x[0]) - 2 * square(x[1]) + pow(x[1], 4); },
           {1, 1e-3},
           {0, 1}},
          {"steep start",
           [](const Tensor& x) { return cosh(x[0] - 1) + pow(x[1], 4) - 4 * x[1]; },
           {50, 1000},
           {1, 1}},
          {"barrier", [](const Tensor& x) { return sum(50 * x - log(x)); }, {0.5, 9}, {0.02, 0.02}},
          {"flat tails",
           [](const Tensor& x) { return sum(sqrt(1 + square(x - 2))); },
           {-100, 30},
           {2, 2}}};
}

void check_solves(const Named& method, const Task& task) {
  const auto fit = sb::minimize(task.f, task.start, method.method, {.max_iterations = 100'000});
  BOOST_TEST_INFO_SCOPE(method.name << " on " << task.name << ": " << fit);
  BOOST_TEST(fit.converged());
  BOOST_TEST(xt::allclose(fit.x, task.best, 1e-6, 1e-8));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(problems)

BOOST_AUTO_TEST_CASE(searching_methods_solve_all_with_no_tuning) {
  for (const Named& method : searching_methods()) {
    for (const Task& task : gentle_tasks()) {
      check_solves(method, task);
    }
    for (const Task& task : hard_tasks()) {
      check_solves(method, task);
    }
  }
}

BOOST_AUTO_TEST_CASE(scheduled_methods_solve_the_gentle_ones) {
  const sb::ExponentialDecay fading{.initial = 0.02, .factor = 0.998};
  const Methods methods{
      {"SGD", sb::SGD{}},         {"Momentum", sb::Momentum{}},     {"Nesterov", sb::Nesterov{}},
      {"AdaGrad", sb::AdaGrad{}}, {"RMSProp", sb::RMSProp{fading}}, {"AdaDelta", sb::AdaDelta{0.1}},
      {"Adam", sb::Adam{}},       {"AMSGrad", sb::AMSGrad{0.01}}};
  for (const Named& method : methods) {
    for (const Task& task : gentle_tasks()) {
      check_solves(method, task);
    }
  }
}

BOOST_AUTO_TEST_CASE(scheduled_methods_fit_a_line_on_mini_batches) {
  const Tensor X = sb::Random(1).normal({200, 2});
  const Array truth{1.5, -0.5};
  const Tensor y = matmul(X, truth);
  const auto loss = sb::mean_over(200, [&](const Tensor& w, const Tensor& rows) {
    return mean(square(matmul(X[rows], w) - y[rows]));
  });
  for (const auto& [name, method] : scheduled_methods()) {
    const auto fit =
        sb::minimize(loss, Array{0, 0}, method, sb::BatchOptions{.epochs = 100, .batch_size = 20});
    BOOST_TEST(xt::allclose(fit.x, truth, 0, 0.03), name << ": " << fit);
  }
}

BOOST_AUTO_TEST_CASE(newton_cg_needs_no_matrix_and_the_dense_methods_refuse_one_too_large) {
  const auto f = [](const Tensor& x) { return sum(exp(x) - 2 * x); };
  const Tensor start = sb::Random(1).normal({50'000});
  const auto fit = sb::minimize(f, start, sb::NewtonCG{});
  BOOST_TEST(fit.converged());
  BOOST_TEST(amax(abs(fit.x - std::log(2))).item() < 1e-7);
  check_refused([&] { sb::minimize(f, start, sb::Newton{}); }, "Use NewtonCG");
  check_refused([&] { sb::minimize(f, start, sb::BFGS{}); }, "Use LBFGS");
}

BOOST_AUTO_TEST_SUITE_END()
