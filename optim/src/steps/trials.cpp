#include "steps/trials.hpp"

#include <algorithm>
#include <utility>

#include "kernels/vectorized.hpp"

namespace switchback::detail {

void Trials::begin_attempt() {
  start_value_ = std::isnan(start_value_) ? origin_.value : start_value_;
  suspected_noise_ = 0;
  unbounded_ = unbounded();
  met_unbounded_ = false;
  has_tried_ = false;
}

bool Trials::evaluate() {
  objective_.evaluate(trial_);
  has_tried_ = true;
  met_unbounded_ = met_unbounded_ || trial_.unbounded;
  return trial_.finite();
}

/// Near a minimum the change in value drowns in rounding while the slopes stay accurate.
double Trials::reconcile(double estimate, bool is_still_falling) {
  const double measured = trial_.value - origin_.value;
  const double disagreement = std::abs(measured - estimate);
  const double epsilon = objective_.epsilon();
  if (disagreement <= std::max(noise_, 8 * epsilon * std::abs(origin_.value))) {
    return estimate;
  }
  // A value that is a difference of larger terms has more noise than its size tells. It shows as
  // slopes that fall while the values do not, by an amount that is tiny for this objective.
  const double range = std::abs(origin_.value) + std::abs(start_value_ - origin_.value);
  if (is_still_falling && measured >= 0 &&
      (disagreement <= std::sqrt(epsilon) * range || measured == 0)) {
    suspected_noise_ = std::max(suspected_noise_, disagreement);
  }
  return measured;
}

/// The trapezoid rule along the straight way.
double Trials::change() {
  const auto term = [from = View(origin_.x), to = View(trial_.x), before = View(origin_.gradient),
                     after = View(trial_.gradient)](std::size_t i) {
    const double move = to[i] - from[i];
    const double mean_slope = before[i] / 2 + after[i] / 2;
    return move == 0 ? 0 : move * mean_slope;
  };
  const double estimate =
      sum_elements(origin_.x.size(), term) + objective_.walls().penalty_change(origin_.x, trial_.x);
  return reconcile(estimate, estimate < 0);
}

std::optional<double> Trials::adopt_suspected_noise() {
  if (suspected_noise_ <= noise_) {
    return std::nullopt;
  }
  return std::exchange(noise_, 4 * suspected_noise_);
}

void Trials::state(Archive archive) {
  unbounded_ = unbounded();
  archive("start_value", start_value_);
  archive("noise", noise_);
  archive("unbounded", unbounded_);
}

double Trials::visit(View x) {
  std::ranges::copy(x, trial_.x.begin());
  return evaluate() ? change() : std::numeric_limits<double>::infinity();
}

bool Trials::is_distinct(View x) const {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!(std::abs(x[i] - origin_.x[i]) <= objective_.epsilon(i) / 2 * std::abs(origin_.x[i]))) {
      return true;
    }
  }
  return false;
}

bool Trials::is_held(std::size_t element) const {
  return objective_.walls().holds(origin_, element);
}

void Trials::confine(std::span<double> x) const {
  objective_.walls().confine(origin_, x);
}

void Trials::shrink(double step, std::span<double> x) const {
  objective_.walls().shrink(step, x);
}

}  // namespace switchback::detail
