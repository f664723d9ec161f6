#include "optim/driver/runs.hpp"

using namespace by_hand;
using boost::test_tools::per_element;

namespace {

/// x^2 from 16, on which `halving` goes to 8, 4, 2, ... An epoch of `batches` is four steps.
Problem task() {
  Problem square = bowl({1}, {16});
  square.examples = 4;
  return square;
}

const sb::SGD halving{0.25};

sb::EarlyStopping near(double best, sb::Patience patience = {}) {
  return {[=](const Vector& x) { return std::abs(x[0] - best); }, Vector(1), patience};
}

void check_at(const FlatResult& result, double x) {
  BOOST_TEST(result.x[0] == x, result.x[0] << ": " << result.reason);
  BOOST_TEST(result.value == x * x);
  BOOST_TEST(result.gradient[0] == 2 * x);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(early_stopping)

BOOST_AUTO_TEST_CASE(ends_when_patience_does_and_returns_to_the_best_point) {
  const auto result = run(task(), halving, {.early_stopping = near(4, {.patience = 2})});
  BOOST_TEST(result.status == Status::stopped);
  BOOST_TEST(result.iterations == 4U);
  BOOST_TEST(result.validation_losses == (Vector{12, 4, 0, 2, 3}), per_element());
  BOOST_TEST(result.reason.ends_with("after 2 steps"));
  check_at(result, 4);
}

BOOST_AUTO_TEST_CASE(small_gains_spend_patience_but_still_give_the_best_point) {
  // The gains are 8, 4, 2, and then 1 + 1/2 + 1/4 in all.
  const auto result =
      run(task(), halving, {.early_stopping = near(0, {.patience = 3, .least_gain = 1.9})});
  BOOST_TEST(result.iterations == 6U);
  check_at(result, 0.25);
}

BOOST_AUTO_TEST_CASE(a_mini_batch_run_counts_epochs) {
  const auto result =
      optimize(task(), halving,
               sb::BatchOptions{.batch_size = 1, .early_stopping = near(1, {.patience = 2})});
  BOOST_TEST(result.iterations == 12U);
  BOOST_TEST(result.validation_losses == (Vector{15, 0, 15.0 / 16, 255.0 / 256}), per_element());
  check_at(result, 1);
}

BOOST_AUTO_TEST_CASE(the_best_point_is_kept_however_the_run_ends) {
  const sb::EarlyStopping patient = near(4, {.patience = 1000});
  const auto overshoot = [](std::size_t t) { return t < 4 ? 0.25 : 1e200; };
  check_at(run(task(), halving, {.max_iterations = 5, .early_stopping = patient}), 4);
  check_at(run(task(), halving, {.max_evaluations = 5, .early_stopping = patient}), 4);
  check_at(run(task(), halving, {.callback = stop_at(5), .early_stopping = patient}), 4);
  check_at(run(task(), halving, {.stop = sb::SmallStep{0.1}, .early_stopping = patient}), 4);
  const auto diverged = run(task(), sb::SGD{overshoot}, {.early_stopping = patient});
  BOOST_TEST(diverged.status == Status::diverged);
  check_at(diverged, 4);
  const auto passed = run(task(), halving, {.early_stopping = patient});
  BOOST_TEST(passed.status == Status::stopped);  // its result is no minimum
  check_at(passed, 4);
}

BOOST_AUTO_TEST_CASE(the_last_point_may_be_the_best) {
  check_at(run(task(), halving, {.callback = stop_at(2), .early_stopping = near(0)}), 4);
  const auto within_an_epoch =
      optimize(task(), halving,
               sb::BatchOptions{.batch_size = 1, .max_evaluations = 4, .early_stopping = near(0)});
  BOOST_TEST(within_an_epoch.validation_losses == (Vector{16, 2}), per_element());
  check_at(within_an_epoch, 2);
  const auto converged = run(task(), halving, {.early_stopping = near(0)});
  BOOST_TEST(converged.converged(), converged.reason);
  BOOST_TEST(converged.validation_losses.size() == converged.iterations + 1);
}

BOOST_AUTO_TEST_CASE(a_loss_that_is_not_defined_is_no_gain) {
  const auto nan = [](const Vector& x) { return x[0] > 3 ? x[0] : std::nan(""); };
  const auto throwing = [](const Vector& x) { return x[0] > 3 ? x[0] : throw sb::DomainError(""); };
  check_at(run(task(), halving, {.early_stopping = {nan, Vector(1)}}), 4);
  check_at(run(task(), halving, {.early_stopping = {throwing, Vector(1)}}), 4);
}

BOOST_AUTO_TEST_CASE(a_start_that_is_not_the_runs_is_refused) {
  check_refused([] { run(valley(), halving, {.early_stopping = near(0)}); }, "EarlyStopping: ");
  Problem named = valley();
  named.start = {{"a", -1.2}, {"b", 1.0}};
  const auto loss = [](const sb::Params& p) { return p["a"]; };
  const sb::Params swapped{{"b", 1.0}, {"a", -1.2}};
  check_refused([&] { run(named, sb::LBFGS{}, {.early_stopping = {loss, swapped}}); },
                "EarlyStopping: ");
}

BOOST_AUTO_TEST_SUITE_END()
