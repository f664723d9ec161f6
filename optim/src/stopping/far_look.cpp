// At an inflection, a flat saddle or in a very faint valley, the slope across a small box is lost
// in rounding. Further out the values show it.
#include "stopping/far_look.hpp"

#include <algorithm>

namespace switchback::detail {

namespace {

/// The ratio of each distance to the last.
constexpr double stride = 16;
/// A fall that ends within so many radii, or within this share of an element's size or travel, only
/// shows that the minimum is a flat one, and close by.
constexpr double near_radii = 4000;
constexpr double near_share = 1e-6;
/// How much further than that to look.
constexpr double outlook = 2e6;

/// Noise could lower one value, but not two that the gradients foretell and that grow.
bool falls_along(Objective& objective, const Sample& centre, View step, double far, double noise) {
  Sample probe(centre.x);
  double distance = 1;
  double last_fall = 0;
  while (distance * stride < outlook * far) {
    distance *= stride;
    add_scaled(centre.x, distance, step, probe.x);
    objective.evaluate(probe);
    if (!probe.finite()) {
      return false;
    }
    const double fall = centre.value - probe.value;
    const double tangent = -distance * dot(probe.gradient, step);
    const bool has_turned = distance >= far && tangent < 0 && last_fall > 0;
    if (fall < -8 * noise || has_turned) {
      return false;
    }
    const bool falls = fall > 8 * noise && tangent > fall / 4 && tangent < 16 * fall;
    if (falls && last_fall > 0 && fall > 4 * last_fall && distance >= far) {
      return true;
    }
    last_fall = falls ? fall : 0;
  }
  return false;
}

}  // namespace

bool falls_away(Objective& objective, const Sample& centre, View start, View direction, View radius,
                double noise) {
  Vector step(direction.size());
  scale(normalizer(largest(direction)), direction, step);
  double reach = 0;
  double share = 0;
  for (std::size_t i = 0; i < step.size(); ++i) {
    reach = std::max(reach, std::abs(step[i]) / radius[i]);
    const double size = std::max(std::abs(centre.x[i]), std::abs(centre.x[i] - start[i]));
    share = std::max(share, std::abs(step[i]) / (start[i] == 0 ? std::max(size, 1.0) : size));
  }
  if (!std::isnormal(reach)) {
    return false;
  }
  scale(1 / reach, step, step);
  const double far = std::clamp(near_share * reach / share, near_radii, 1e20);
  if (falls_along(objective, centre, step, far, noise)) {
    return true;
  }
  scale(-1, step, step);
  return falls_along(objective, centre, step, far, noise);
}

}  // namespace switchback::detail
