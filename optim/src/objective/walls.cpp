#include "objective/walls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <switchback/error.hpp>
#include <switchback/tape/flat.hpp>

#include "kernels/vectorized.hpp"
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
    : l1_(penalty_weights(l1, point, "Penalty: l1")), has_penalty_(!l1_.empty()) {
  if (bounds.lower.empty() && bounds.upper.empty() && l1_.empty()) {
    return;
  }
  lower_ = bounds.lower.spread_over(point, -infinity, "Bounds: lower");
  upper_ = bounds.upper.spread_over(point, infinity, "Bounds: upper");
  l1_.resize(lower_.size());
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

/// One element and its walls. It chooses among values and does not branch, so that loops over
/// elements are vectorized.
struct Walls::Element {
  /// The slope of the objective as the element moves up, or down. It is infinite out of the bounds.
  [[nodiscard]] double rise_up() const {
    return x == upper ? infinity : slope + (x < 0 ? -l1 : l1);
  }
  [[nodiscard]] double rise_down() const {
    return x == lower ? infinity : (x > 0 ? -l1 : l1) - slope;
  }

  /// A slope may be infinite against a bound, as that of sqrt is, but NaN must show.
  [[nodiscard]] double walled_slope() const {
    const double walled = smaller(rise_up(), 0) - smaller(rise_down(), 0);
    return std::isnan(slope) ? slope : walled;
  }

  /// Where it can get to before a wall, on the side that leads down.
  [[nodiscard]] Room room() const {
    const double kink = l1 > 0 ? 0 : infinity;
    const double leaning = x == 0 ? -walled_slope() : x;
    const double low = larger(lower, leaning >= 0 ? -kink + 0.0 : -infinity);
    const double high = smaller(upper, leaning <= 0 ? kink : infinity);
    const double gap = smaller(x - low, high - x);
    const double slack = larger(gap, std::abs(walled_slope()));
    return {slack == 0 ? x : low, slack == 0 ? x : high};
  }

  [[nodiscard]] bool is_held() const { return room().low == room().high; }
  [[nodiscard]] double wall_toward(double move) const {
    return move < 0 ? room().low : room().high;
  }

  double x;
  double slope;
  double lower;
  double upper;
  double l1;
};

auto Walls::elements(const Sample& at) const {
  return [x = at.x.data(), slopes = at.gradient.data(), lower = lower_.data(),
          upper = upper_.data(), l1 = l1_.data()](std::size_t i) {
    return Element{x[i], slopes[i], lower[i], upper[i], l1[i]};
  };
}

void Walls::apply(Sample& sample) const {
  sample.walled_gradient.resize(sample.x.size());
  sample.value +=
      sum_elements(lower_.size(),
                   [at = elements(sample), walled = sample.walled_gradient.data()](std::size_t i) {
                     const Element element = at(i);
                     walled[i] = element.walled_slope();
                     return element.l1 * std::abs(element.x);
                   });
}

double Walls::penalty_change(View from, View to) const {
  return sum_elements(has_penalty_ ? l1_.size() : 0, [=, l1 = l1_.data()](std::size_t i) {
    return l1[i] * (std::abs(to[i]) - std::abs(from[i]));
  });
}

void Walls::find_previous_slopes(const Sample& at, const Sample& before,
                                 std::span<double> slopes) const {
  for_each_element(lower_.size(), [=, now = elements(at), then = elements(before)](std::size_t i) {
    const double change = now(i).slope - then(i).slope;
    const double held_change = now(i).x == then(i).x ? 0 : change;
    const double shown = now(i).is_held() ? held_change : change;
    slopes[i] = now(i).walled_slope() - (std::abs(shown) < infinity ? shown : 0);
  });
}

bool Walls::holds(const Sample& at, std::size_t i) const {
  return exist() && elements(at)(i).is_held();
}

bool Walls::pins(const Sample& at, std::size_t i) const {
  const Element element = elements(at)(i);
  return element.rise_up() > 0 && element.rise_down() > 0;
}

void Walls::drop_blocked_moves(const Sample& from, std::span<double> direction) const {
  for_each_element(lower_.size(), [direction, at = elements(from)](std::size_t i) {
    direction[i] = at(i).x == at(i).wall_toward(direction[i]) ? 0 : direction[i];
  });
}

void Walls::confine(const Sample& from, std::span<double> x) const {
  for_each_element(lower_.size(), [x, at = elements(from)](std::size_t i) {
    const auto [low, high] = at(i).room();
    x[i] = smaller(high, larger(low, x[i]));
  });
}

void Walls::shrink(double step, std::span<double> x) const {
  for (std::size_t i = 0; i < lower_.size(); ++i) {
    const double pull = step * l1_[i];
    const double shrunk = std::abs(x[i]) <= pull ? 0 : x[i] - std::copysign(pull, x[i]);
    x[i] = std::clamp(shrunk, lower_[i], upper_[i]);
  }
}

Walls::Heading Walls::heading(const Sample& from, View direction, const Sample& to) const {
  const auto add = [direction, start = elements(from), end = elements(to)](
                       std::size_t i, std::size_t lane, auto& totals) {
    const double move = direction[i];
    const double left = end(i).x == start(i).wall_toward(move) ? 0 : move;
    const double slope = end(i).slope + std::copysign(end(i).l1, end(i).x);
    totals[0][lane] += left == 0 ? 0 : slope * left;
    totals[1][lane] += left == move ? 0 : 1;
  };
  const auto [slope, stopped] = reduce_elements<2>(lower_.size(), add);
  return {slope.sum(), stopped.sum() > 0};
}

Vector penalty_weights(const PerElement& weights, const Params& point, std::string_view option) {
  Vector spread = weights.empty() ? Vector() : weights.spread_over(point, 0, option);
  for (const double weight : spread) {
    require_not_negative(option, weight);
  }
  return largest(spread) > 0 ? spread : Vector();
}

}  // namespace switchback::detail
