#include "steps/trust_region.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace switchback::detail {

namespace {

// Shares of the predicted decrease.
constexpr double acceptable = 1e-4;
constexpr double poor = 0.25;
constexpr double good = 0.75;

constexpr int most_trials = 100;

}  // namespace

std::optional<double> TrustRegion::move(const Iterate& at, Landscape& landscape,
                                        const Model& model) {
  step_.resize(at.x.size());
  point_.resize(at.x.size());
  double radius = radius_;
  for (int trial = 0; trial < most_trials; ++trial) {
    auto [predicted, length] = model.propose(radius, step_);
    add_scaled(at.x, 1, step_, point_);
    step_ = point_;
    landscape.confine(point_);
    if (!(length > 0) || !landscape.is_distinct(point_)) {
      return std::nullopt;
    }
    if (point_ != step_) {
      add_scaled(point_, -1, at.x, step_);
      predicted = model.predict(step_);
    }
    const double share = predicted < 0 ? landscape.visit(point_) / predicted : 0;
    first_share_ = trial == 0 ? share : first_share_;
    if (!(share >= poor)) {
      // Faster after each failure, so that any scale is reached.
      radius = std::ldexp(std::min(radius, length), -2 - trial / 3);
    } else if (share > good) {
      radius = std::clamp(2 * length, radius, std::numeric_limits<double>::max());
    }
    if (share > acceptable) {
      radius_ = radius;
      return length;
    }
  }
  return std::nullopt;
}

}  // namespace switchback::detail
