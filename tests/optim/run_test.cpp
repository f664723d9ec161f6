// How runs end, and what they report on the way.
#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <switchback/optim/progress_bar.hpp>

#include "optim/by_hand.hpp"

using namespace by_hand;
using boost::test_tools::tolerance;

namespace {

/// (x - 1)^2 from 1.25, where `beyond(gradient)` takes over below 0.9.
template <class Beyond>
Problem fenced(Beyond beyond) {
  const auto f = [=](View x, std::span<double> gradient) -> double {
    gradient[0] = 2 * (x[0] - 1);
    return x[0] < 0.9 ? beyond(gradient) : (x[0] - 1) * (x[0] - 1);
  };
  return problem(f, {1.25});
}

void check_own_value_and_gradient(const Problem& task, const FlatResult& result) {
  Vector gradient(result.x.size());
  BOOST_TEST(result.value == task.objective(result.x, {}, gradient));
  BOOST_TEST(result.gradient == gradient);
}

struct Below {
  double target;

  [[nodiscard]] std::optional<sb::Stop> check(const sb::Iterate& at) const {
    return at.value < target ? std::optional(sb::Stop{.reason = "good enough"}) : std::nullopt;
  }
};

/// The lines that `show(bar)` prints to a file.
template <class Show>
std::vector<std::string> printed(const Show& show) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  show(sb::ProgressBar(file.get()));
  BOOST_REQUIRE(std::fseek(file.get(), 0, SEEK_SET) == 0);
  std::vector<std::string> lines;
  for (std::array<char, 200> line{}; std::fgets(line.data(), line.size(), file.get()) != nullptr;) {
    lines.emplace_back(line.data());
  }
  return lines;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(runs)

BOOST_AUTO_TEST_CASE(a_trial_with_a_nan_gradient_or_a_domain_error_is_rejected) {
  const Problem nan_gradient = fenced([](std::span<double> gradient) {
    gradient[0] = std::nan("");
    return -5.0;
  });
  const Problem undefined = fenced([](auto) -> double { throw sb::DomainError("too low"); });
  for (const Problem& task : {nan_gradient, undefined}) {
    for (const sb::Step& rule :
         std::vector<sb::Step>{sb::Wolfe{}, sb::GoldsteinArmijo{}, sb::Bracketing{}}) {
      const auto result = run(task, sb::LBFGS{rule});
      BOOST_TEST(result.converged());
      BOOST_TEST(result.x[0] == 1, tolerance(1e-8));
    }
    const auto leap = run(task, sb::GradientDescent{.step = 1});
    BOOST_TEST(leap.status == sb::Status::diverged);
    BOOST_TEST(leap.x[0] == 1.25);
  }
}

BOOST_AUTO_TEST_CASE(nan_is_noticed_in_every_element_of_the_gradient) {
  for (std::size_t bad = 0; bad < 19; ++bad) {
    const auto f = [bad](View, std::span<double> gradient) {
      std::ranges::fill(gradient, 1);
      gradient[bad] = std::nan("");
      return 0.0;
    };
    const auto result = run(problem(f, Vector(19)), sb::LBFGS{});
    BOOST_TEST(result.status == sb::Status::non_finite_start);
    BOOST_TEST(result.reason.contains(fmt::format("element {} ", bad)));
  }
}

BOOST_AUTO_TEST_CASE(other_exceptions_reach_the_caller) {
  const Problem broken = fenced([](auto) -> double { throw sb::Error("a mistake"); });
  check_refused([&] { run(broken, sb::LBFGS{}); }, "a mistake");
}

BOOST_AUTO_TEST_CASE(a_step_that_is_too_long_diverges_at_a_finite_point) {
  const Problem task = bowl({1, 1}, {2, 3});
  for (const std::size_t budget : {100U, 10'000U}) {
    const auto result = run(task, sb::GradientDescent{1.1}, {.max_iterations = budget});
    BOOST_TEST(result.status == sb::Status::diverged);
    BOOST_TEST(std::isfinite(result.value));
    check_own_value_and_gradient(task, result);
  }
}

BOOST_AUTO_TEST_CASE(a_schedule_may_overshoot_and_recover) {
  const auto result = run(bowl({1}, {1}), sb::GradientDescent{sb::InverseSqrt{9.1}});
  BOOST_TEST(result.converged());
  BOOST_TEST(std::abs(result.x[0]) < 1e-8);
}

BOOST_AUTO_TEST_CASE(a_tiny_step_is_not_convergence) {
  BOOST_TEST(run(valley(), sb::GradientDescent{1e-14}).status == sb::Status::budget_spent);
  BOOST_TEST(run(valley(), sb::GradientDescent{1e-30}).status == sb::Status::stalled);
}

BOOST_AUTO_TEST_CASE(a_gradient_of_the_wrong_sign_stalls_after_bounded_work) {
  const auto wrong = curve([](double x) { return x * x; }, [](double x) { return -2 * x; }, 3);
  const auto result = run(wrong, sb::LBFGS{});
  BOOST_TEST(result.status == sb::Status::stalled);
  BOOST_TEST(result.x[0] == 3, tolerance(1e-6));
  BOOST_TEST(result.evaluations < 1000U);
}

BOOST_AUTO_TEST_CASE(a_run_cut_short_ends_on_its_last_accepted_point) {
  const auto whole = run(valley(), sb::LBFGS{}, {.history = true});
  BOOST_TEST(whole.history.size() == whole.iterations + 1);
  for (std::size_t steps = 1; steps < 12; ++steps) {
    const auto stop = [&](const sb::Progress& progress) {
      BOOST_TEST(progress.value == whole.history[progress.iteration].value);
      return progress.iteration == steps ? sb::Next::stop : sb::Next::proceed;
    };
    const auto spent = run(valley(), sb::LBFGS{}, {.max_iterations = steps});
    const auto stopped = run(valley(), sb::LBFGS{}, {.callback = stop});
    BOOST_TEST(spent.status == sb::Status::budget_spent);
    BOOST_TEST(stopped.status == sb::Status::stopped);
    for (const auto& result : {spent, stopped}) {
      BOOST_TEST(result.x == whole.history[steps].x);
      BOOST_TEST(result.history.empty());
      check_own_value_and_gradient(valley(), result);
    }
  }
}

BOOST_AUTO_TEST_CASE(evaluations_are_counted) {
  std::size_t calls = 0;
  const auto counted = [&](View x, std::span<double> gradient) {
    ++calls;
    return rosenbrock(x, gradient);
  };
  const auto result = run(problem(counted, {-1.2, 1}), sb::LBFGS{});
  BOOST_TEST(result.evaluations == calls);
}

BOOST_AUTO_TEST_CASE(rules_that_were_asked_for_say_stopped) {
  // x = 1, 1/2, 1/4, ...: the step to point t is 2^-t long and lowers the value by 3 / 4^t.
  const auto steps_under = [](const sb::Stopping& rules) {
    const auto result = run(bowl({1}, {1}), sb::GradientDescent{0.25}, {.stop = rules});
    BOOST_TEST(result.status == sb::Status::stopped);
    return result.iterations;
  };
  BOOST_TEST(steps_under(sb::SmallStep{0.01}) == 7U);
  BOOST_TEST(steps_under(sb::SmallDecrease{0.01}) == 5U);
  BOOST_TEST(steps_under(sb::SmallGradient{0.01}) == 8U);
  BOOST_TEST(steps_under({sb::SmallStep{0.01}, Below{0.1}}) == 2U);
}

BOOST_AUTO_TEST_CASE(the_tolerance_sets_the_accuracy) {
  const auto shifted =
      curve([](double x) { return (x - 1) * (x - 1); }, [](double x) { return 2 * (x - 1); }, 0);
  for (const double wanted : {1e-2, 1e-6, 1e-12}) {
    const auto result = run(shifted, sb::GradientDescent{0.25}, {.tolerance = wanted});
    BOOST_TEST(result.converged());
    BOOST_TEST(std::abs(result.x[0] - 1) <= wanted);
    BOOST_TEST(std::abs(result.x[0] - 1) > wanted / 10);
  }
  BOOST_TEST(run(shifted, sb::GradientDescent{0.25}, {.tolerance = 0}).status ==
             sb::Status::stalled);
}

BOOST_AUTO_TEST_CASE(the_progress_bar_prints_few_plain_lines_to_a_file) {
  const auto lines = printed([](sb::ProgressBar&& bar) {
    for (std::size_t step = 1; step <= 1000; ++step) {
      bar({.iteration = step, .total_iterations = 1000, .epoch = 2, .epochs = 2, .value = 0.5});
    }
  });
  BOOST_TEST_REQUIRE(lines.size() == 10U);
  BOOST_TEST(lines.front().starts_with("epoch 2/2   10%  loss 0.5000  "));
  BOOST_TEST(lines.back().starts_with("epoch 2/2  100%  loss 0.5000  "));
}

BOOST_AUTO_TEST_CASE(the_progress_bar_shows_the_last_step_when_the_run_ends) {
  const auto lines = printed([](const sb::ProgressBar& bar) {
    run(bowl({1}, {1}), sb::GradientDescent{0.25}, {.max_iterations = 2, .callback = bar});
  });
  BOOST_TEST_REQUIRE(!lines.empty());
  BOOST_TEST(lines.back().starts_with("iteration 2  value 0.0625  gradient 5.0e-01  "));
}

BOOST_AUTO_TEST_SUITE_END()
