// The function that a run minimizes.
#pragma once

#include <limits>
#include <string>
#include <switchback/optim/problem.hpp>
#include <switchback/tape/block_layout.hpp>
#include <vector>

#include "objective/budget.hpp"
#include "objective/sample.hpp"
#include "objective/walls.hpp"

namespace switchback::detail {

/// Calls a problem's objective: counts the calls, turns a maximum into a minimum, adds the penalty,
/// and turns a DomainError into NaN.
class Objective {
 public:
  Objective(const Problem& problem, const Bounds& bounds, const Penalty& penalty, Budget budget);
  /// A function to minimize as it is, whose elements are rounded to `float32` where that says so.
  Objective(FlatObjective function, std::vector<bool> float32);

  /// On all the examples, if there are any. Throws BudgetSpent in place of going over the budget.
  void evaluate(Sample& sample);
  /// These take no notice of the budget.
  void evaluate(Sample& sample, Rows rows);
  /// The same mean as `evaluate`, from calls that see no more than `batch_size` rows.
  void evaluate_in_batches(Sample& sample, std::size_t batch_size);

  Rows all_rows();
  [[nodiscard]] std::size_t evaluations() const { return evaluations_; }
  void set_evaluations(std::size_t count) { evaluations_ = count; }
  [[nodiscard]] std::optional<Stop> check_budget() const { return budget_.check(evaluations_); }
  void require_budget() const;

  [[nodiscard]] Goal goal() const { return goal_; }
  /// 1, or -1 for a maximum: the factor between our values and the caller's.
  [[nodiscard]] double sign() const { return goal_ == Goal::maximum ? -1 : 1; }
  [[nodiscard]] const Walls& walls() const { return walls_; }
  /// The weight of each element in the squared penalty; empty if there is none.
  [[nodiscard]] View l2() const { return l2_; }
  /// What is wrong with the latest sample, which is not finite.
  [[nodiscard]] std::string fault(const Sample& sample) const;

  [[nodiscard]] bool is_float32(std::size_t index) const { return has_float32_ && float32_[index]; }
  /// The relative rounding of an element of x.
  [[nodiscard]] double epsilon(std::size_t index) const { return epsilon_of(is_float32(index)); }
  /// The relative rounding of the value.
  [[nodiscard]] double epsilon() const { return epsilon_of(has_float32_); }
  /// An element of x as the objective sees it.
  [[nodiscard]] double rounded(std::size_t index, double element) const {
    return is_float32(index) ? static_cast<float>(element) : element;
  }
  /// The smallest size that an element of x, or of the gradient, holds with all its digits.
  [[nodiscard]] double smallest(std::size_t index) const {
    return is_float32(index) ? std::numeric_limits<float>::min()
                             : std::numeric_limits<double>::min();
  }

 private:
  static double epsilon_of(bool float32) {
    return float32 ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
  }

  [[nodiscard]] bool representable(View x) const;
  /// Of the function alone. Tells whether it is defined there.
  bool call(Sample& sample, Rows rows);
  void add_penalty(Sample& sample) const;

  FlatObjective function_;
  std::vector<bool> float32_;
  bool has_float32_;
  Goal goal_ = Goal::minimum;
  std::size_t examples_ = 0;
  Walls walls_;
  Vector l2_;
  Budget budget_;
  std::vector<std::int64_t> all_rows_;
  std::size_t evaluations_ = 0;
  std::string domain_error_;
};

/// The problem's `objective`, or else the value and gradient of what it records.
FlatObjective flat_objective(const Problem& problem);

/// The elements of all the blocks.
Vector flatten(const Params& point);

}  // namespace switchback::detail
