// At a distance d beyond the rim of a floor, the objective has risen like d^p, which is 1/p of its
// slope times d. Where a slope has underflowed or rounded to 0, the objective does not rise there
// at all, or jumps by more than so short a distance explains, or goes on falling behind the centre.
#include "stopping/rim.hpp"

#include <numeric>
#include <optional>

namespace switchback::detail {

namespace {

/// d, as a share of the way from the rim to the outside point.
constexpr double margin = 1e-5;
constexpr int most_halvings = 60;
constexpr int most_rims = 16;

class RimSearch {
 public:
  RimSearch(Objective& objective, const Sample& centre, Vector outside)
      : objective_(objective), centre_(centre), way_(std::move(outside)), probe_(centre.x) {
    add_scaled(way_, -1, centre.x, way_);
  }

  /// Elements may have rims of their own, so those that have shown one drop out, and the rest go
  /// on.
  Rim run() {
    for (int rims = 0; rims < most_rims; ++rims) {
      if (is_flat_at(1) || !probe_.finite()) {
        return rims > 0 ? Rim::rises : Rim::none;
      }
      if (!rises_at_first_rim()) {
        return Rim::fades;
      }
      for (std::size_t i = 0; i < way_.size(); ++i) {
        way_[i] = probe_.gradient[i] == 0 ? way_[i] : 0;
      }
    }
    return Rim::rises;
  }

 private:
  void probe(double fraction) {
    add_scaled(centre_.x, fraction, way_, probe_.x);
    objective_.evaluate(probe_);
  }

  bool is_flat_at(double fraction) {
    probe(fraction);
    for (std::size_t i = 0; i < way_.size(); ++i) {
      if (way_[i] != 0 && probe_.gradient[i] != 0) {
        return false;
      }
    }
    return true;
  }

  /// The fraction of the way that is flat, to well within the margin.
  std::optional<double> flat_fraction() {
    double flat = 0;
    double sloped = 1;
    for (int count = 0; count < most_halvings; ++count) {
      const double middle = std::midpoint(flat, sloped);
      (is_flat_at(middle) ? flat : sloped) = middle;
      if (sloped - flat < margin * (1 - sloped) / 4) {
        return flat;
      }
    }
    return std::nullopt;
  }

  /// Leaves the probe just beyond that rim.
  bool rises_at_first_rim() {
    const std::optional<double> rim = flat_fraction();
    if (!rim) {
      return false;
    }
    const double distance = margin * (1 - *rim);
    probe(-distance);
    const double fall = centre_.value - probe_.value;
    probe(*rim + distance);
    const double rise = probe_.value - centre_.value;
    const double tangent = distance * dot(probe_.gradient, way_);
    return rise > tangent / 8 && rise < 2 * tangent && fall < rise / 8;
  }

  Objective& objective_;
  const Sample& centre_;
  Vector way_;
  Sample probe_;
};

}  // namespace

Rim find_rim(Objective& objective, const Sample& centre, Vector outside) {
  return RimSearch(objective, centre, std::move(outside)).run();
}

}  // namespace switchback::detail
