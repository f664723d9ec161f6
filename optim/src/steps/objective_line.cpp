#include "steps/objective_line.hpp"

#include <algorithm>

#include "require.hpp"

namespace switchback::detail {

namespace {

Trial undefined_at(double step) {
  return {step, std::numeric_limits<double>::infinity(), std::nan("")};
}

}  // namespace

std::span<double> ObjectiveLine::direction() {
  prepare(direction_, origin_.x.size());
  stretch_ = 1;
  return direction_;
}

std::optional<double> ObjectiveLine::search(Step& rule, bool try_unit_step) {
  trials_.objective().walls().drop_blocked_moves(origin_, direction_);
  slope_ = dot(origin_.slopes(), direction_);
  if (const bool in_range = std::abs(slope_) > 1e-250 && std::abs(slope_) < 1e250; !in_range) {
    // g.g leaves the range of double long before g does.
    const double stretch = normalizer(largest(direction_));
    scale(stretch, direction_, direction_);
    stretch_ *= stretch;
    slope_ = dot(origin_.slopes(), direction_);
  }
  if (slope_ >= 0 || !std::isfinite(slope_)) {
    return std::nullopt;
  }
  has_unit_step_ = try_unit_step;
  guess_ = try_unit_step ? 1 / stretch_ : first_step();
  // A first step knows nothing of the scale of x, and must not be lost in its rounding.
  while (last_slope_ == 0 && !distinct(0, guess_ / 16) && guess_ < 1e300) {
    guess_ *= 1024;
  }
  const std::optional<double> step = attempt_through_noise(rule);
  last_step_ = step.value_or(0);
  last_slope_ = slope_;
  return step ? std::optional(*step * stretch_) : std::nullopt;
}

void ObjectiveLine::state(Archive archive, bool is_under_way) {
  archive("last_step", last_step_);
  archive("last_slope", last_slope_);
  if (is_under_way) {
    archive("stretch", stretch_);
    archive.per_element("direction", direction_);
    prepare(direction_, origin_.x.size());
  }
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
  const auto known_noise = cut_short(step) ? trials_.adopt_suspected_noise() : std::nullopt;
  if (!known_noise) {
    return step;
  }
  step = attempt(rule);
  if (cut_short(step) && trials_.trial().value > origin_.value) {
    trials_.set_noise(*known_noise);  // not noise: the gradient may be wrong
    return std::nullopt;
  }
  return step;
}

std::optional<double> ObjectiveLine::attempt(Step& rule) {
  trials_.begin_attempt();
  trial_step_ = 0;
  const std::optional<double> step = rule.search(*this);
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
  trials_.accept();
  return trials_.trial().finite() ? step : std::nullopt;
}

bool ObjectiveLine::distinct(double step, double other) const {
  for (std::size_t i = 0; i < direction_.size(); ++i) {
    const double size = std::abs(origin_.x[i]) + std::abs(std::min(step, other) * direction_[i]);
    if (std::abs((step - other) * direction_[i]) > trials_.objective().epsilon(i) * size) {
      return true;
    }
  }
  return false;
}

Trial ObjectiveLine::at(double step) {
  trial_step_ = step;
  add_scaled(origin_.x, step, direction_, trials_.next_point());
  if (trials_.objective().walls().exist()) {
    return at_among_walls(step);
  }
  if (!trials_.evaluate()) {
    return undefined_at(step);
  }
  trial_slope_ = dot(trials_.trial().gradient, direction_);
  const double estimate = step * (slope_ / 2 + trial_slope_ / 2);
  return {step, trials_.reconcile(estimate, trial_slope_ < 0), trial_slope_};
}

/// Elements that have met a wall no longer move. The line has a kink where each does, and often its
/// lowest point too; so past a wall, a point that is lower and no longer falls counts as level.
Trial ObjectiveLine::at_among_walls(double step) {
  const Walls& walls = trials_.objective().walls();
  walls.confine(origin_, trials_.next_point());
  if (!trials_.evaluate()) {
    return undefined_at(step);
  }
  const auto [slope, is_bent] = walls.heading(origin_, direction_, trials_.trial());
  const double change = trials_.change();
  trial_slope_ = is_bent && change < 0 ? std::min(slope, 0.0) : slope;
  return {step, change, trial_slope_};
}

}  // namespace switchback::detail
