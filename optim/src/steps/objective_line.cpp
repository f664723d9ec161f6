#include "steps/objective_line.hpp"

#include <algorithm>
#include <utility>

#include "require.hpp"

namespace switchback::detail {

std::span<double> ObjectiveLine::direction() {
  direction_.resize(origin_.x.size());
  return direction_;
}

std::optional<double> ObjectiveLine::search(Step& rule, bool try_unit_step) {
  start_value_ = start_value_.value_or(origin_.value);
  double stretch = 1;
  slope_ = dot(origin_.gradient, direction_);
  if (const bool in_range = std::abs(slope_) > 1e-250 && std::abs(slope_) < 1e250; !in_range) {
    stretch = normalizer(largest(direction_));  // g.g leaves the range of double long before g does
    scale(stretch, direction_, direction_);
    slope_ = dot(origin_.gradient, direction_);
  }
  if (slope_ >= 0 || !std::isfinite(slope_)) {
    return std::nullopt;
  }
  guess_ = try_unit_step ? 1 / stretch : first_step();
  const std::optional<double> step = attempt_through_noise(rule);
  last_step_ = step.value_or(0);
  last_slope_ = slope_;
  return step ? std::optional(*step * stretch) : std::nullopt;
}

/// The step that promises the same decrease as the last one; at first, one of length 1.
double ObjectiveLine::first_step() const {
  const double step = last_step_ * std::min(last_slope_ / slope_, 4.0);
  return std::isnormal(step) ? step : 1 / norm(direction_);
}

/// If values that contradict the slopes cut a search short, takes them for noise and tries again.
std::optional<double> ObjectiveLine::attempt_through_noise(Step& rule) {
  const auto cut_short = [&](std::optional<double> step) {
    return !step || trial_slope_ < 0.9 * slope_;
  };
  std::optional<double> step = attempt(rule);
  if (!cut_short(step) || suspected_noise_ <= noise_) {
    return step;
  }
  const double known_noise = std::exchange(noise_, 4 * suspected_noise_);
  step = attempt(rule);
  if (cut_short(step) && trial_.value > origin_.value) {  // not noise: the gradient may be wrong
    noise_ = known_noise;
    return std::nullopt;
  }
  return step;
}

std::optional<double> ObjectiveLine::attempt(Step& rule) {
  suspected_noise_ = 0;
  met_unbounded_ = false;
  trial_step_ = 0;
  const std::optional<double> step = rule.search(*this);
  unbounded_ = unbounded_ || met_unbounded_;
  if (!step) {
    return std::nullopt;
  }
  require_not_negative("the line search's step", *step);
  if (!distinct(0, *step)) {
    return std::nullopt;
  }
  if (*step != trial_step_) {
    at(*step);
  }
  unbounded_ = met_unbounded_;
  return trial_.finite() ? step : std::nullopt;
}

bool ObjectiveLine::distinct(double step, double other) const {
  for (std::size_t i = 0; i < direction_.size(); ++i) {
    const double size = std::abs(origin_.x[i]) + std::abs(std::min(step, other) * direction_[i]);
    if (std::abs((step - other) * direction_[i]) > objective_.epsilon(i) * size) {
      return true;
    }
  }
  return false;
}

Trial ObjectiveLine::at(double step) {
  trial_step_ = step;
  add_scaled(origin_.x, step, direction_, trial_.x);
  objective_.evaluate(trial_);
  met_unbounded_ = met_unbounded_ || trial_.unbounded;
  if (!trial_.finite()) {
    return {step, std::numeric_limits<double>::infinity(), std::nan("")};
  }
  trial_slope_ = dot(trial_.gradient, direction_);
  return {step, reconcile(trial_.value - origin_.value, step, trial_slope_), trial_slope_};
}

/// Near a minimum the change in value drowns in rounding while the slopes stay accurate. So the
/// trapezoid rule on the slopes is used whenever it agrees with the values to within their noise.
double ObjectiveLine::reconcile(double measured, double step, double slope) {
  const double estimated = step * (slope_ / 2 + slope / 2);
  const double disagreement = std::abs(measured - estimated);
  const double epsilon = objective_.epsilon();
  if (disagreement <= std::max(noise_, 8 * epsilon * std::abs(origin_.value))) {
    return estimated;
  }
  // A value that is a difference of larger terms has more noise than its size tells. It shows as
  // slopes that fall while the values do not, by an amount that is tiny for this objective.
  const double range = std::abs(origin_.value) + std::abs(*start_value_ - origin_.value);
  if (slope < 0 && measured >= 0 && (disagreement <= std::sqrt(epsilon) * range || measured == 0)) {
    suspected_noise_ = std::max(suspected_noise_, disagreement);
  }
  return measured;
}

}  // namespace switchback::detail
