#include "objective/walls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <switchback/error.hpp>
#include <switchback/tape/flat.hpp>

#include "require.hpp"

namespace switchback::detail {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The nearest float on the `inward` side, so that rounding x keeps it within the bound.
double float_bound(double bound, float inward) {
  const auto nearest = static_cast<float>(bound);
  const bool is_outside = inward > 0 ? nearest < bound : nearest > bound;
  return is_outside ? std::nextafter(nearest, inward) : nearest;
}

}  // namespace

Walls::Walls(const Bounds& bounds, const PerElement& l1, const Params& point)
    : l1_(penalty_weights(l1, point, "Penalty: l1")) {
  if (bounds.lower.empty() && bounds.upper.empty() && l1_.empty()) {
    return;
  }
  lower_ = bounds.lower.spread_over(point, -infinity, "Bounds: lower");
  upper_ = bounds.upper.spread_over(point, infinity, "Bounds: upper");
  const Flat<Params> flat(point);
  for (std::size_t i = 0; i < lower_.size(); ++i) {
    if (!(lower_[i] <= upper_[i]) || lower_[i] == infinity || upper_[i] == -infinity) {
      throw Error(fmt::format(
          "Bounds: no number lies from {} to {}, the bounds of {}. The lower comes first.",
          lower_[i], upper_[i], flat.name(i)));
    }
    if (flat.layout().blocks()[flat.layout().block_of(i)].dtype == DType::float32) {
      lower_[i] = float_bound(lower_[i], HUGE_VALF);
      upper_[i] = std::max(lower_[i], float_bound(upper_[i], -HUGE_VALF));
    }
  }
}

double Walls::rise(const Sample& at, std::size_t i, double side) const {
  const double x = at.x[i];
  if (x == (side > 0 ? upper_[i] : lower_[i])) {
    return infinity;
  }
  return side * at.gradient[i] + (side * x < 0 ? -l1(i) : l1(i));
}

void Walls::apply(Sample& sample) const {
  sample.walled_gradient.resize(sample.x.size());
  double penalty = 0;
  for (std::size_t i = 0; i < sample.x.size(); ++i) {
    const double up = rise(sample, i, 1);
    const double down = rise(sample, i, -1);
    // A slope may be infinite against a bound, as that of sqrt is, but NaN must show.
    sample.walled_gradient[i] = std::isnan(sample.gradient[i])
                                    ? sample.gradient[i]
                                    : std::min(up, 0.0) - std::min(down, 0.0);
    penalty += l1(i) * std::abs(sample.x[i]);
  }
  sample.value += penalty;
}

double Walls::penalty_change(View from, View to) const {
  double change = 0;
  for (std::size_t i = 0; i < l1_.size(); ++i) {
    change += l1_[i] * (std::abs(to[i]) - std::abs(from[i]));
  }
  return change;
}

bool Walls::holds(const Sample& at, std::size_t i) const {
  if (!exist() || at.walled_gradient[i] != 0) {
    return false;
  }
  const double x = at.x[i];
  return x == lower_[i] || x == upper_[i] || (x == 0 && l1(i) > 0);
}

bool Walls::pins(const Sample& at, std::size_t i) const {
  return rise(at, i, 1) > 0 && rise(at, i, -1) > 0;
}

Walls::Room Walls::room(const Sample& at, std::size_t i) const {
  const double x = at.x[i];
  if (holds(at, i)) {
    return {x, x};
  }
  if (l1(i) == 0) {
    return bounds(i);
  }
  const bool is_positive = x > 0 || (x == 0 && at.walled_gradient[i] < 0);
  return is_positive ? Room{std::max(lower_[i], 0.0), upper_[i]}
                     : Room{lower_[i], std::min(upper_[i], 0.0)};
}

void Walls::confine(const Sample& from, std::span<double> x) const {
  for (std::size_t i = 0; i < lower_.size(); ++i) {
    const auto [low, high] = room(from, i);
    x[i] = std::clamp(x[i], low, high);
  }
}

void Walls::shrink(double step, std::span<double> x) const {
  for (std::size_t i = 0; i < lower_.size(); ++i) {
    const double pull = step * l1(i);
    const double shrunk = std::abs(x[i]) <= pull ? 0 : x[i] - std::copysign(pull, x[i]);
    x[i] = std::clamp(shrunk, lower_[i], upper_[i]);
  }
}

Vector penalty_weights(const PerElement& weights, const Params& point, std::string_view option) {
  Vector spread = weights.empty() ? Vector() : weights.spread_over(point, 0, option);
  for (const double weight : spread) {
    require_not_negative(option, weight);
  }
  return largest(spread) > 0 ? spread : Vector();
}

}  // namespace switchback::detail
