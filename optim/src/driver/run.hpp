// The one loop that every method runs in.
#pragma once

#include <optional>
#include <switchback/optim/problem.hpp>

#include "objective.hpp"
#include "steps/objective_line.hpp"

namespace switchback::detail {

/// Takes steps, keeps the last good point, and tells the callback and the history. A full-batch or
/// mini-batch run adds what to evaluate and when to end.
class Run {
 public:
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  virtual ~Run() = default;

  FlatResult to_the_end();

 protected:
  Run(const Problem& problem, const Method& method, Stopping rules, bool history,
      Callback callback);

  /// Evaluates the point that is reached after `iteration` steps.
  virtual void evaluate(Sample& sample, std::size_t iteration) = 0;
  /// Completes what the callback will see of the latest step.
  virtual void describe(Progress& /*progress*/) {}
  /// Whether to end here. Asked at the start and after each step.
  virtual std::optional<Stop> review() = 0;
  /// The line search found no way down.
  virtual Stop at_dead_end() = 0;
  /// A last chance to amend the point that the result will hold, and its summary.
  virtual void conclude(Sample& /*last*/, Summary& /*summary*/) {}

  Objective& objective() { return objective_; }
  [[nodiscard]] const Sample& here() const { return here_; }
  [[nodiscard]] const Sample& before() const { return other_; }
  [[nodiscard]] std::size_t iteration() const { return iteration_; }
  [[nodiscard]] double last_step() const { return last_step_; }
  [[nodiscard]] Iterate iterate() const;
  /// Asks the caller's stopping rules, showing them `value`.
  std::optional<Stop> ask_rules(double value);

 private:
  std::optional<Stop> start();
  std::optional<Stop> step();
  std::optional<Stop> move_as_scheduled();
  std::optional<Stop> move_by_search();
  void record();
  Next report();
  FlatResult finish(const Stop& stop);

  Objective objective_;
  const Method& fresh_method_;
  Method method_;
  Stopping rules_;
  bool keep_history_;
  Callback callback_;

  Sample here_;
  Sample other_;  ///< the point before `here_`; during a step, the candidate for the next
  Vector next_x_;
  ObjectiveLine line_;
  std::size_t iteration_ = 0;
  double last_step_ = 0;
  std::optional<double> value_shown_to_rules_;
  std::vector<Snapshot<Vector>> history_;
};

}  // namespace switchback::detail
