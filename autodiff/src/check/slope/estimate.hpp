// From a ladder of differences to one slope with an error bar.
#pragma once

#include <optional>

#include "check/slope/ladder.hpp"

namespace switchback::check {

/// The shortest step of the last window that counts as nearby, relative to the scale of x.
inline constexpr double nearby = 3e-3;

struct Estimate {
  double slope;
  double error;
  double step;
  double change;       ///< the largest |f - f(x)| / step nearby, which a zero slope is held against
  double sensitivity;  ///< |x f''|: how the slope changes with the digits of x
  double fine_noise;   ///< the roughness of f at the shortest steps; 0 if it is only rounding
  double break_step;   ///< the step at which longer ones stopped helping
};

/// The estimate from one window alone, whose error bar may be small by luck.
Estimate estimate_from(const Ladder& ladder, const Window& window, double noise = 0);

/// The same from the first window with no step longer than `step`.
Estimate glance(const Line& line, double step);

/// The best estimate that the whole ladder supports, given that f has at least this `noise`.
/// Empty if f is not defined on that side.
std::optional<Estimate> estimate_slope(Ladder& ladder, Side side, double noise = 0);

/// The height of the stairs that f climbs just beyond the steps of `estimate`, or 0. Rounding
/// inside f makes such stairs, and shorter steps see only the tread.
double stair_height(const Ladder& ladder, const Estimate& estimate, Side side);

}  // namespace switchback::check
