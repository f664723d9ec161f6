#pragma once

#include <optional>
#include <switchback/optim/step.hpp>

#include "objective.hpp"

namespace switchback::detail {

/// The lines that one run searches, and what one search teaches the next: how long steps are, and
/// how much rounding there is in the value.
class ObjectiveLine final : Line {
 public:
  /// Each search starts at `origin` and leaves the point that it accepts in `trial`.
  ObjectiveLine(Objective& objective, const Sample& origin, Sample& trial)
      : objective_(objective), origin_(origin), trial_(trial) {}

  /// Where to write the direction before a search.
  std::span<double> direction();

  /// The step that `rule` takes; nothing if the direction is not downhill or no step helps.
  std::optional<double> search(Step& rule, bool try_unit_step);

  /// Whether x overflowed, or the value fell to -inf, since the last search that met neither.
  [[nodiscard]] bool unbounded() const { return unbounded_; }

 private:
  [[nodiscard]] double slope() const override { return slope_; }
  [[nodiscard]] double guess() const override { return guess_; }
  [[nodiscard]] bool distinct(double step, double other) const override;
  Trial at(double step) override;

  [[nodiscard]] double first_step() const;
  std::optional<double> attempt_through_noise(Step& rule);
  std::optional<double> attempt(Step& rule);
  [[nodiscard]] double reconcile(double measured, double step, double slope);

  Objective& objective_;
  const Sample& origin_;
  Sample& trial_;
  Vector direction_;
  double slope_ = 0;
  double guess_ = 1;
  double trial_step_ = 0;
  double trial_slope_ = 0;

  std::optional<double> start_value_;
  double last_step_ = 0;
  double last_slope_ = 0;
  double noise_ = 0;            ///< in the value, as learned from searches that failed
  double suspected_noise_ = 0;  ///< from this search
  bool met_unbounded_ = false;  ///< in this search
  bool unbounded_ = false;
};

}  // namespace switchback::detail
