#pragma once

#include <optional>
#include <switchback/optim/step.hpp>

#include "steps/trials.hpp"

namespace switchback::detail {

/// The lines that one run searches, and what one search teaches the next of how long steps are.
class ObjectiveLine final : Line {
 public:
  explicit ObjectiveLine(Trials& trials) : trials_(trials), origin_(trials.origin()) {}

  /// Where to write the direction before a search.
  std::span<double> direction();

  /// The step that `rule` takes, whose point is left as the trial. Nothing if the direction is not
  /// downhill or no step helps.
  std::optional<double> search(Step& rule, bool try_unit_step);

  /// The direction is kept only for a search that `is_under_way`.
  void state(Archive archive, bool is_under_way);

 private:
  [[nodiscard]] double value() const override { return origin_.value; }
  [[nodiscard]] double slope() const override { return slope_; }
  [[nodiscard]] double guess() const override { return guess_; }
  [[nodiscard]] bool has_unit_step() const override { return has_unit_step_; }
  [[nodiscard]] bool distinct(double step, double other) const override;
  Trial at(double step) override;

  Trial at_among_walls(double step);
  [[nodiscard]] double first_step() const;
  std::optional<double> attempt_through_noise(Step& rule);
  std::optional<double> attempt(Step& rule);

  Trials& trials_;
  const Sample& origin_;
  Vector direction_;
  double stretch_ = 1;  ///< the factor by which the direction was scaled into range
  double slope_ = 0;
  double guess_ = 1;
  bool has_unit_step_ = false;
  double trial_step_ = 0;
  double trial_slope_ = 0;

  double last_step_ = 0;
  double last_slope_ = 0;
};

}  // namespace switchback::detail
