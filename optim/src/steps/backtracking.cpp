// Searches that only ever shorten their first step.
#include <algorithm>
#include <cmath>
#include <limits>
#include <switchback/optim/step_rules.hpp>

#include "require.hpp"
#include "vectors.hpp"

namespace switchback {

namespace {

constexpr double longest_step = std::numeric_limits<double>::max();

/// The first trial whose change is at most `allowance` + c1 step (g.p).
std::optional<Trial> backtrack(Line& line, double step, double shrink, double c1,
                               double allowance) {
  step = std::min(step, longest_step);
  while (std::isnormal(step) && line.distinct(0, step)) {
    const Trial trial = line.at(step);
    if (trial.change <= allowance + c1 * (step * line.slope())) {
      return trial;
    }
    step *= shrink;
  }
  return std::nullopt;
}

/// With the safeguard of Grippo, Lampariello and Lucidi.
class SpectralStep {
 public:
  explicit SpectralStep(std::size_t memory) : memory_(memory) {}

  std::optional<double> search(Line& line) {
    const double allowance = heights_.empty() ? 0 : std::max(0.0, std::ranges::max(heights_));
    const auto trial = backtrack(line, next_ > 0 ? next_ : line.guess(), 0.5, 1e-4, allowance);
    if (!trial) {
      next_ = 0;
      return std::nullopt;
    }
    // With s = -step g, s.s / s.y is the step at which the slope along this line would reach 0.
    const double secant = trial->step * (line.slope() / (line.slope() - trial->slope));
    next_ = secant > 0 && std::isfinite(secant) ? secant : 4 * trial->step;
    remember(trial->change);
    return trial->step;
  }

  void state(Archive& archive) {
    archive("next", next_);
    archive("heights", heights_);
  }

 private:
  void remember(double change) {
    heights_.push_back(0);
    for (double& height : heights_) {
      height -= change;
    }
    if (heights_.size() >= memory_) {
      heights_.erase(heights_.begin());
    }
  }

  std::size_t memory_;
  double next_ = 0;
  detail::Vector heights_;  ///< of the last values, above the present one
};

}  // namespace

std::optional<double> Backtracking::search(Line& line) const {
  const double first = initial.value_or(line.has_unit_step() ? line.guess() : 2 * line.guess());
  const auto trial = backtrack(line, first, shrink, c1, 0);
  return trial ? std::optional(trial->step) : std::nullopt;
}

void Backtracking::validate() const {
  detail::require(c1 > 0 && c1 < 1, "Backtracking: c1", c1, "between 0 and 1");
  detail::require(shrink > 0 && shrink <= 0.99, "Backtracking: shrink", shrink,
                  "above 0 and at most 0.99");
  detail::require_positive("Backtracking: initial", initial.value_or(1));
}

BarzilaiBorwein::operator Step() const {
  detail::require(memory > 0, "BarzilaiBorwein: memory", 0, "at least 1");
  return SpectralStep(memory);
}

}  // namespace switchback
