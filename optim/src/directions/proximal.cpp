// FISTA, by Beck and Teboulle, which starts its acceleration again whenever the objective rises.
#include <algorithm>
#include <cmath>
#include <limits>
#include <switchback/optim/methods.hpp>

#include "require.hpp"
#include "vectors.hpp"

namespace switchback {

namespace {

using detail::add_scaled;
using detail::Vector;
using detail::View;

constexpr int most_trials = 100;

/// Of length 1, unless that would be lost in the rounding of x.
double first_step(const Iterate& at) {
  return std::max(1.0, 1e-4 * detail::largest(at.x)) / detail::norm(at.gradient);
}

class Proximal {
 public:
  explicit Proximal(const ProximalGradient& settings) : settings_(settings) {}

  std::optional<double> move(const Iterate& at, Landscape& landscape) {
    const double next_t = (1 + std::sqrt(1 + 4 * t_ * t_)) / 2;
    const double lead = settings_.accelerated && !last_x_.empty() ? (t_ - 1) / next_t : 0;
    double step = settings_.step.value_or(step_ > 0 ? step_ : first_step(at));
    const double tried_first = step;
    const bool has_led =
        lead > 0 && look_ahead(at, landscape, lead) && descend(landscape, step, true);
    if (!has_led) {
      ahead_.assign(at.x.begin(), at.x.end());
      slopes_.assign(landscape.origin_gradient().begin(), landscape.origin_gradient().end());
      if (!descend(landscape, step, false)) {
        return std::nullopt;
      }
    }
    // Until one has been too long, steps grow fast.
    has_shortened_ = has_shortened_ || step < tried_first;
    step_ = std::min(step * (has_shortened_ ? 1.1 : 4), std::numeric_limits<double>::max());
    const bool starts_afresh = last_x_.empty() || (lead > 0 && !has_led);
    t_ = starts_afresh ? 1 : next_t;
    last_x_.assign(at.x.begin(), at.x.end());
    return step;
  }

  void state(Archive& archive) {
    archive.match("method", "ProximalGradient");
    archive("t", t_);
    archive("step", step_);
    archive("has_shortened", has_shortened_);
    archive.per_element("last_x", last_x_);
  }

 private:
  bool look_ahead(const Iterate& at, Landscape& landscape, double lead) {
    ahead_.resize(at.x.size());
    add_scaled(at.x, -1, last_x_, ahead_);
    add_scaled(at.x, lead, ahead_, ahead_);
    landscape.shrink(0, ahead_);
    if (!std::isfinite(landscape.visit(ahead_))) {
      return false;
    }
    slopes_.assign(landscape.visited_gradient().begin(), landscape.visited_gradient().end());
    return true;
  }

  /// Takes the proximal step from the point ahead, and shortens `step` as it must.
  bool descend(Landscape& landscape, double& step, bool is_leading) {
    next_.resize(ahead_.size());
    for (int trial = 0; trial < most_trials; ++trial) {
      add_scaled(ahead_, -step, slopes_, next_);
      landscape.shrink(step, next_);
      if (!landscape.is_distinct(next_)) {
        return false;
      }
      const double change = landscape.visit(next_);
      if (settings_.step) {
        return is_leading ? change < 0 : std::isfinite(change);
      }
      const bool suits =
          std::isfinite(change) && suits_curvature(landscape.visited_gradient(), step);
      if (suits && (change < 0 || is_leading)) {
        return change < 0;
      }
      step = std::ldexp(step, -1 - trial / 4);
    }
    return false;
  }

  /// Whether the curvature along the move is at most 1 / step.
  [[nodiscard]] bool suits_curvature(View gradient, double step) const {
    double bend = 0;
    double squared = 0;
    for (std::size_t i = 0; i < next_.size(); ++i) {
      const double move = next_[i] - ahead_[i];
      bend += move == 0 ? 0 : step * (gradient[i] - slopes_[i]) * move;
      squared += move * move;
    }
    return bend <= squared;
  }

  ProximalGradient settings_;
  double t_ = 1;  ///< Nesterov's sequence
  double step_ = 0;
  bool has_shortened_ = false;
  Vector last_x_;

  Vector ahead_;
  Vector slopes_;  ///< there
  Vector next_;
};

}  // namespace

ProximalGradient::operator Method() const {
  detail::require_positive("ProximalGradient: step", step.value_or(1));
  return {Proximal(*this)};
}

}  // namespace switchback
