// The ways in which optimizers are known to break, for each method that they can befall.
#include <chrono>
#include <thread>

#include "optim/driver/runs.hpp"

using namespace by_hand;
using boost::test_tools::tolerance;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// 50 x - log x, whose value is `outside` where that is not defined.
Problem barrier(double outside, double start = 0.5) {
  return curve([=](double x) { return x > 0 ? 50 * x - std::log(x) : outside; },
               [](double x) { return 50 - 1 / x; }, start);
}

Problem valley_times(double factor, double offset) {
  const auto f = [=](View x, std::span<double> gradient) {
    const double value = rosenbrock(x, gradient);
    gradient[0] *= factor;
    gradient[1] *= factor;
    return factor * value + offset;
  };
  return problem(f, {-1.2, 1});
}

/// `task`, whose gradient starts with `slope` at call number `call`.
Problem with_spike(Problem task, std::size_t call, double slope) {
  task.objective = [=, inner = task.objective, calls = std::size_t{0}](
                       View x, Rows rows, std::span<double> gradient) mutable {
    const double value = inner(x, rows, gradient);
    gradient[0] = ++calls == call ? slope : gradient[0];
    return value;
  };
  return task;
}

void check_reached(const Problem& task, double minimizer) {
  for (const auto& [name, method] : searching_methods()) {
    const auto result = run(task, method);
    BOOST_TEST_INFO_SCOPE(name << ": " << result.reason);
    BOOST_TEST(result.converged());
    BOOST_TEST(result.x[0] == minimizer, tolerance(1e-6));
  }
}

/// That `cut` stands on a point of the `whole` run down the valley, with its value and gradient.
void check_on_the_path(const FlatResult& cut, const FlatResult& whole) {
  Vector gradient(2);
  BOOST_TEST(cut.status == Status::budget_spent);
  BOOST_TEST(cut.x == whole.history.at(cut.iterations).x);
  BOOST_TEST(cut.value == rosenbrock(cut.x, gradient));
  BOOST_TEST(cut.gradient == gradient);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(scenarios)

BOOST_AUTO_TEST_CASE(searches_come_back_from_nan_infinity_and_overflow) {
  check_reached(barrier(not_a_number), 0.02);
  check_reached(barrier(infinity), 0.02);
  check_reached(curve([](double x) { return std::exp(2000 * x) - 4000 * x; },
                      [](double x) { return 2000 * std::exp(2000 * x) - 4000; }, -0.25),
                std::log(2) / 2000);
}

BOOST_AUTO_TEST_CASE(a_lower_value_with_a_nan_gradient_is_rejected) {
  check_reached(curve([](double x) { return x < 0.9 ? -5 : (x - 1) * (x - 1); },
                      [](double x) { return x < 0.9 ? not_a_number : 2 * (x - 1); }, 1.25),
                1);
}

BOOST_AUTO_TEST_CASE(searches_cross_a_stretch_of_negative_curvature) {
  check_reached(curve([](double x) { return x * x * (x * x - 200); },
                      [](double x) { return x > 0 ? 4 * x * (x * x - 100) : not_a_number; }, 0.01),
                10);
}

BOOST_AUTO_TEST_CASE(no_method_moves_a_start_that_is_not_finite) {
  for (const auto& [name, method] : all_methods()) {
    const auto result = run(barrier(not_a_number, -1), method);
    BOOST_TEST_INFO_SCOPE(name);
    BOOST_TEST(result.status == Status::non_finite_start);
    BOOST_TEST(result.x[0] == -1);
  }
}

BOOST_AUTO_TEST_CASE(an_endless_slope_diverges_or_spends_the_budget) {
  const Problem slope = curve([](double x) { return -x; }, [](double) { return -1.0; }, 0);
  for (const auto& [name, method] : all_methods()) {
    const auto result = run(slope, method, {.max_iterations = 2000});
    BOOST_TEST_INFO_SCOPE(name << ": " << result.reason);
    BOOST_TEST((result.status == Status::diverged || result.status == Status::budget_spent));
    BOOST_TEST(std::isfinite(result.x[0]));
    BOOST_TEST(result.value == -result.x[0]);
  }
}

BOOST_AUTO_TEST_CASE(an_offset_or_a_factor_fools_no_method) {
  for (const Problem& task : {valley_times(1, 1e12), valley_times(1e-12, 0)}) {
    for (const auto& [name, method] : all_methods()) {
      const auto result = run(task, method);
      const bool is_there = std::hypot(result.x[0] - 1, result.x[1] - 1) < 1e-5;
      BOOST_TEST_INFO_SCOPE(name << ": " << result.reason);
      BOOST_TEST((is_there || !result.converged()));
      if (name.contains("BFGS") || name.starts_with("Newton")) {
        BOOST_TEST(is_there);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(evaluations_run_out_on_the_last_accepted_point) {
  for (const auto& [name, method] : searching_methods()) {
    const auto whole = run(valley(), method, {.max_iterations = 30, .history = true});
    for (std::size_t most = 1; most < 25; ++most) {
      std::size_t calls = 0;
      const auto cut =
          run(watched(valley(), [&](View) { ++calls; }), method, {.max_evaluations = most});
      BOOST_TEST_INFO_SCOPE(name << ", " << most);
      BOOST_TEST(calls == most);
      BOOST_TEST(cut.evaluations == most);
      check_on_the_path(cut, whole);
    }
  }
}

BOOST_AUTO_TEST_CASE(time_runs_out_on_the_last_accepted_point) {
  for (const auto& [name, method] : searching_methods()) {
    std::size_t calls = 0;
    const auto dawdle = [&](View) {
      std::this_thread::sleep_for(std::chrono::milliseconds(++calls == 8 ? 21 : 0));
    };
    const auto cut = run(watched(valley(), dawdle), method, {.max_seconds = 0.02});
    BOOST_TEST_INFO_SCOPE(name);
    BOOST_TEST(calls <= 8U);
    BOOST_TEST(cut.reason.starts_with("max_seconds"));
    check_on_the_path(cut, run(valley(), method, {.max_iterations = 8, .history = true}));
  }
}

BOOST_AUTO_TEST_CASE(budgets_end_a_mini_batch_run_within_an_epoch) {
  const auto cut =
      optimize(parabola_fit(), sb::Adam{}, sb::BatchOptions{.batch_size = 2, .max_evaluations = 4});
  const auto stopped = optimize(parabola_fit(), sb::Adam{},
                                sb::BatchOptions{.batch_size = 2, .callback = stop_at(3)});
  BOOST_TEST(cut.status == Status::budget_spent);
  BOOST_TEST(cut.x == stopped.x);
  BOOST_TEST(cut.value == stopped.value);
}

BOOST_AUTO_TEST_CASE(a_start_at_the_minimum_or_of_no_parameters_takes_no_step) {
  for (const Problem& task : {bowl({1, 3}, {0, 0}), problem(rosenbrock, {1, 1}), bowl({}, {})}) {
    for (const auto& [name, method] : all_methods()) {
      const auto result = run(task, method);
      BOOST_TEST_INFO_SCOPE(name << ": " << result.reason);
      BOOST_TEST(result.converged());
      BOOST_TEST(result.iterations == 0U);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_flipped_gradient_is_named_after_bounded_work) {
  for (const double start : {0.0, 3.0}) {
    const auto f = [](double x) { return (x - 1) * (x - 1) - 1; };
    Problem task = curve(f, [](double x) { return 2 * (1 - x); }, start);
    task.value = [=](View x, Rows) { return f(x[0]); };
    for (const auto& [name, method] : all_methods()) {
      const auto result = run(task, method, {.max_iterations = 500});
      BOOST_TEST_INFO_SCOPE(name << " from " << start << ": " << result.reason);
      BOOST_TEST(result.status == Status::wrong_gradient);
      BOOST_TEST(result.evaluations < 3000U);
    }
  }
}

BOOST_AUTO_TEST_CASE(backtracking_ends_where_no_step_is_short_enough) {
  // Shrinking the smallest numbers by 0.9 rounds them back to what they were.
  const Problem edge =
      curve([](double x) { return x < 0 ? not_a_number : x; }, [](double) { return 1.0; }, 0);
  const auto result =
      run(edge, sb::GradientDescent{sb::Backtracking{.shrink = 0.9}}, {.max_evaluations = 100'000});
  BOOST_TEST(result.status == Status::stalled);
}

BOOST_AUTO_TEST_CASE(searches_find_steps_that_a_distant_start_can_feel) {
  check_reached(curve([](double x) { return (x - 3e20) * (x - 3e20); },
                      [](double x) { return 2 * (x - 3e20); }, 1e20),
                3e20);
}

BOOST_AUTO_TEST_CASE(a_long_step_diverges_and_a_tiny_one_does_not_converge) {
  for (const sb::Method& method : std::vector<sb::Method>{sb::SGD{2.0}, sb::Momentum{2.0},
                                                          sb::Nesterov{2.0}, sb::Adam{1e200}}) {
    const auto result = run(bowl({1, 3}, {2, 3}), method);
    BOOST_TEST(result.status == Status::diverged, result.reason);
    BOOST_TEST(std::isfinite(result.value));
  }
  for (const double tiny : {1e-14, 1e-30}) {
    for (auto [name, method] : scheduled_methods()) {
      method.step = tiny;
      BOOST_TEST(!run(valley(), method, {.max_iterations = 300}).converged(), name);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_nan_gradient_is_reported_and_spoils_neither_x_nor_the_averages) {
  for (const auto& [name, method] : scheduled_methods()) {
    const Scratch scratch;
    const sb::BatchOptions options{.epochs = 4, .batch_size = 4, .history = true};
    sb::BatchOptions saving = options;
    saving.checkpoint = {.path = scratch.file, .every_steps = 1};
    const auto whole = optimize(parabola_fit(), method, options);
    const auto cut = optimize(with_spike(parabola_fit(), 6, not_a_number), method, saving);
    BOOST_TEST_INFO_SCOPE(name);
    BOOST_TEST(cut.status == Status::diverged);
    BOOST_TEST(cut.reason.contains("element 0 of the gradient"));
    BOOST_TEST(cut.x == whole.history[4].x);
    check_same(optimize(parabola_fit(), method, saving), whole);
  }
}

BOOST_AUTO_TEST_CASE(one_huge_gradient_does_not_freeze_an_element) {
  Problem in_floats = bowl({1}, {0});
  in_floats.start = {{"x", sb::Tensor(xt::xarray<float>{50})}};
  for (const auto& [name, method] : adaptive_methods()) {
    for (const auto& [task, spike] : {std::pair(bowl({1}, {50}), 1e200),
                                      {bowl({1}, {50}), -1.7e308},
                                      {bowl({1e6}, {50}), 2e19},
                                      {in_floats, 2e19}}) {
      const sb::Options options{.max_iterations = 200, .history = true};
      const auto calm = run(task, method, options).history;
      const auto hit = run(with_spike(task, 5, spike), method, options).history;
      BOOST_TEST_INFO_SCOPE(name << ", " << spike << ", from a value of " << calm[0].value);
      BOOST_TEST(hit.at(100).x[0] - hit.at(200).x[0] > (calm[100].x[0] - calm[200].x[0]) / 4);
    }
  }
}

BOOST_AUTO_TEST_CASE(clipping_shortens_the_largest_finite_gradient) {
  const auto f = [](View, std::span<double> gradient) {
    gradient[0] = 1.2e308;
    gradient[1] = 1.6e308;
    return 0.0;
  };
  const auto result =
      run(problem(f, {0, 0}), sb::SGD{1.0}, {.max_iterations = 1, .clipping = {.norm = 5}});
  BOOST_TEST(result.x == (Vector{-3, -4}), tolerance(1e-14) << boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_zero_gradient_makes_no_nan) {
  Problem level = bowl({0, 0}, {0, 0});
  level.examples = 3;
  for (const auto& [name, method] : scheduled_methods()) {
    for (const sb::Clipping clipping : {sb::Clipping{}, {.norm = 1, .element = 1}}) {
      const auto result = optimize(level, method, sb::BatchOptions{.clipping = clipping});
      BOOST_TEST_INFO_SCOPE(name);
      BOOST_TEST(result.status == Status::budget_spent);
      BOOST_TEST(result.x == (Vector{0, 0}));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_method_and_options_that_are_used_twice_start_afresh) {
  const auto loss = [](const Vector& x) { return x[0] * x[0]; };
  const sb::Options options{
      .max_iterations = 12, .history = true, .early_stopping = {loss, Vector(3), {.patience = 8}}};
  for (const auto& [name, method] : all_methods()) {
    const auto first = run(parabola_fit(), method, options);
    run(valley(), method, {.max_iterations = 5});
    BOOST_TEST_INFO_SCOPE(name);
    check_same(run(parabola_fit(), method, options), first);
  }
}

BOOST_AUTO_TEST_CASE(a_tiny_step_is_held_against_a_tinier_limit) {
  const Problem slope = curve([](double x) { return -x; }, [](double) { return -1.0; }, 0);
  const auto result =
      run(slope, sb::SGD{1e-200}, {.max_iterations = 3, .stop = sb::SmallStep{1e-250}});
  BOOST_TEST(result.iterations == 3U);
}

BOOST_AUTO_TEST_SUITE_END()
