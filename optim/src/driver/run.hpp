// The one loop that every method runs in.
#pragma once

#include <memory>
#include <optional>
#include <switchback/optim/session.hpp>

#include "driver/history.hpp"
#include "driver/settings.hpp"
#include "driver/walker.hpp"
#include "stopping/validation.hpp"

namespace switchback::detail {

/// Takes steps, keeps the last good point, and tells the callback and the history. A full-batch or
/// mini-batch run adds what to evaluate and when to end.
class Run {
 public:
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  virtual ~Run() = default;

  /// Either this, or `state` from a checkpoint, comes first.
  void start();
  /// Takes one step, unless the run has ended, and tells whether it did.
  bool step();

  [[nodiscard]] const std::optional<Stop>& stop() const { return stop_; }
  /// Whether the caller cut the run short, or has not let it end yet.
  [[nodiscard]] bool is_interrupted() const { return !stop_ || was_called_off_; }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  /// In the run's coordinates, but for the history.
  FlatResult result();

  void state(Archive& archive);

 protected:
  /// It refers to `problem`.
  Run(const Problem& problem, const Method& method, Settings settings);

  Objective& objective() { return objective_; }
  [[nodiscard]] const Objective& objective() const { return objective_; }
  [[nodiscard]] const Sample& here() const { return walker_.here(); }
  [[nodiscard]] const Sample& before() const { return walker_.before(); }
  [[nodiscard]] std::size_t iteration() const { return walker_.iteration(); }
  [[nodiscard]] double last_step() const { return walker_.last_step(); }
  Iterate iterate() { return walker_.iterate(); }
  /// Asks early stopping and the caller's rules, showing them `value`.
  std::optional<Stop> ask_rules(double value);
  /// Lets a resumed run go on from where it had ended.
  void reopen() { stop_.reset(); }

 private:
  virtual void evaluate_whole(Sample& sample) = 0;
  /// Evaluates the batch for the point that is reached after `iteration` steps.
  virtual void evaluate_batch(Sample& sample, std::size_t /*iteration*/) { evaluate_whole(sample); }
  /// Whether that point sees the whole objective instead.
  [[nodiscard]] virtual bool sees_whole(std::size_t /*iteration*/) const { return true; }
  [[nodiscard]] virtual bool is_time_to_validate() const { return true; }
  /// Learns of a step that has been taken.
  virtual void note_step() {}
  /// Completes what the callback will see.
  virtual void describe(Progress& /*progress*/) const {}
  virtual void describe(Summary& /*summary*/) const {}
  /// Whether to end here. A resumed run may ask again where this ended the last one.
  virtual std::optional<Stop> review() = 0;
  /// Whether the iterations or epochs have run out. A resumed run may have more.
  [[nodiscard]] virtual std::optional<Stop> check_length() const = 0;
  /// The search found no way down.
  virtual Stop at_dead_end() = 0;
  virtual void own_state(Archive& archive) = 0;

  std::optional<Stop> begin();
  std::optional<Stop> take_step();
  std::optional<Stop> move_as_scheduled();
  std::optional<Stop> move_by_search();
  std::optional<Stop> consider_ending();
  /// Ends the run as `decide` says, or as the budget does if it runs out meanwhile.
  void settle(std::optional<Stop> (Run::*decide)());

  void evaluate(Sample& sample, std::size_t iteration, bool whole);
  void arrive();
  void update_progress();
  void resume(const Archive& archive, bool saw_whole);
  void stop_state(Archive archive);
  void return_to_best(const Validation& validation, Sample& last, Summary& summary);

  Settings settings_;
  Objective objective_;
  Walker walker_;
  Validation validation_;
  History history_;

  std::optional<Stop> stop_;
  bool was_called_off_ = false;
  bool is_reviewed_ = false;  ///< and not ended by that review
  double value_shown_to_rules_ = std::numeric_limits<double>::quiet_NaN();
  Progress progress_;
  Vector natural_x_;
};

std::unique_ptr<Run> make_run(const Problem& problem, const Method& method, const Options& options,
                              Settings settings);
std::unique_ptr<Run> make_run(const Problem& problem, const Method& method,
                              const BatchOptions& options, Settings settings);

}  // namespace switchback::detail
