// A run checks a hand-written gradient before it trusts its own ending.
#include "optim/driver/runs.hpp"

using namespace by_hand;

namespace {

/// `right` as `with_gradient` would pass it, after `spoil(gradient, rows)`.
template <class Spoil>
Problem reviewed(Problem right, Spoil spoil) {
  const auto inner = right.objective;
  right.value = [inner](View x, Rows rows) {
    Vector unused(x.size());
    return inner(x, rows, unused);
  };
  right.objective = [=](View x, Rows rows, std::span<double> gradient) {
    const double value = inner(x, rows, gradient);
    spoil(gradient, rows);
    return value;
  };
  return right;
}

void keep(std::span<double> /*gradient*/, Rows /*rows*/) {}

void flip(std::span<double> gradient, Rows /*rows*/) {
  gradient[0] = -gradient[0];
}

/// `task`, which must see nothing outside [low, high].
Problem fenced(const Problem& task, double low, double high) {
  return watched(task, [=](View x) {
    if (std::ranges::min(x) < low || std::ranges::max(x) > high) {
      throw std::out_of_range(fmt::format("called at {}, {}", x[0], x[1]));
    }
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(gradient_review)

BOOST_AUTO_TEST_CASE(keeps_within_the_bounds) {
  for (const double width : {0.0, 1e-9, 1e-3, 5.0}) {
    const Problem task = fenced(bowl({1, 3}, {2, 3}), 1, 1 + width);
    for (const auto& [name, method] : all_methods()) {
      const auto result = run(reviewed(task, keep), method, {.bounds = {1.0, 1 + width}});
      BOOST_TEST_INFO_SCOPE(name << ", " << width << ": " << result.reason);
      BOOST_TEST(result.status != Status::wrong_gradient);
      BOOST_TEST(result.x == (Vector{1, 1}));
    }
  }
}

BOOST_AUTO_TEST_CASE(keeps_within_a_constraints_interval) {
  Problem task = fenced(bowl({1, 3}, {2, 3}), 1, 4);
  task.start.constrain("x", sb::interval(1, 4));
  BOOST_TEST(run(reviewed(task, keep), sb::LBFGS{}).converged());
  BOOST_TEST(run(reviewed(task, flip), sb::Adam{0.1}).status == Status::wrong_gradient);
}

BOOST_AUTO_TEST_CASE(finds_a_wrong_sign_that_holds_the_run_against_a_bound) {
  for (const Vector& start : {Vector{2, 3}, {4, 1}}) {
    const Problem task = reviewed(fenced(bowl({1, 3}, start), 1, 4), flip);
    for (const auto& [name, method] : all_methods()) {
      const auto result = run(task, method, {.max_iterations = 1000, .bounds = {1.0, 4.0}});
      BOOST_TEST(result.status == Status::wrong_gradient, name << ": " << result.reason);
    }
  }
}

BOOST_AUTO_TEST_CASE(does_not_blame_a_gradient_for_the_penalty_or_the_goal) {
  Problem hill = reviewed(bowl({-1, -3}, {2, 3}), keep);
  hill.goal = sb::Goal::maximum;
  BOOST_TEST(run(hill, sb::LBFGS{}, {.penalty = {.l1 = 1, .l2 = 1}}).converged());
}

BOOST_AUTO_TEST_CASE(a_mini_batch_run_never_asks_for_more_than_a_batch) {
  std::size_t most = 0;
  Problem task = parabola_fit();
  task.objective = [&, inner = task.objective](View x, Rows rows, std::span<double> gradient) {
    most = std::max(most, rows.size());
    return inner(x, rows, gradient);
  };
  const sb::BatchOptions options{.batch_size = 4};
  BOOST_TEST(optimize(reviewed(task, keep), sb::Adam{}, options).status == Status::budget_spent);
  task.start.constrain("x", sb::interval(-5, 5));
  const auto result = optimize(task, sb::Adam{}, options);
  BOOST_TEST(most == 4U);
  Vector gradient(3);
  task.objective(result.x, std::vector<std::int64_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, gradient);
  BOOST_TEST(result.gradient == gradient, boost::test_tools::tolerance(1e-12)
                                              << boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(finds_a_gradient_that_is_wrong_only_on_a_batch) {
  const auto over_all_examples = [](std::span<double> gradient, Rows rows) {
    for (double& slope : gradient) {
      slope *= static_cast<double>(rows.size()) / 10;
    }
  };
  const Problem task = reviewed(parabola_fit(), over_all_examples);
  BOOST_TEST(run(task, sb::LBFGS{}).converged());
  BOOST_TEST(optimize(task, sb::SGD{}, sb::BatchOptions{.batch_size = 4}).status ==
             Status::wrong_gradient);
}

BOOST_AUTO_TEST_CASE(a_run_that_a_rule_or_early_stopping_ended_is_reviewed) {
  const auto loss = [](const Vector& x) { return x[0] * x[0]; };
  for (const sb::Options& options :
       {sb::Options{.stop = sb::SmallStep{1}}, sb::Options{.early_stopping = {loss, Vector(2)}}}) {
    const Problem task = bowl({1, 3}, {2, 3});
    BOOST_TEST(run(reviewed(task, flip), sb::Adam{}, options).status == Status::wrong_gradient);
    BOOST_TEST(run(reviewed(task, keep), sb::Adam{0.5}, options).status == Status::stopped);
  }
}

BOOST_AUTO_TEST_SUITE_END()
