#pragma once

#include <optional>

#include "stopping/survey.hpp"

namespace switchback::detail {

/// Remembers the last stretch of a run's path. Up close, a valley that falls for ever, ever more
/// gently, looks like a line of minima; but a run that reaches a minimum comes down a slope that
/// rounding does not hide.
class Trail {
 public:
  /// After each step. `stride` is its length and `travel` the distance from the start, both by
  /// the largest element.
  void note(const Sample& here, double stride, double travel);

  /// Whether the curvature along the last stretch is lost in the rounding of the curvature across
  /// it, which is the survey's swing over the `radii`.
  [[nodiscard]] bool faded(const Sample& here, View radii, const Survey& survey,
                           double epsilon) const;

  /// Whether the run was still coming down at an even rate, along a valley too faint for a survey
  /// to see beside the `swing` across it. Toward a minimum the rate would have fallen.
  [[nodiscard]] bool still_falls(View swing) const;

  void state(Archive archive);

 private:
  double steepest_ = 0;
  double reach_ = 0;  ///< a bound on the distance from `newer_`, which spares most passes over x
  Vector travels_;    ///< at the ends of the last stretches, oldest first
  Vector values_;
  std::optional<Sample> older_;
  std::optional<Sample> newer_;
};

}  // namespace switchback::detail
