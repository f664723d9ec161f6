// The test of optimality: does a small box around a point hold a minimum?
#pragma once

#include <cstdint>

#include "objective/objective.hpp"

namespace switchback::detail {

enum class Terrain : std::uint8_t {
  minimum,
  slope,      ///< the objective keeps falling across the box
  saddle,     ///< the gradient vanishes in the box, but the objective falls away from there
  incline,    ///< the slope is lost in rounding, but the objective falls further out
  pole,       ///< the objective plunges without bound within the box
  plateau,    ///< the gradient has faded away, as that of exp(-x) does
  undefined,  ///< the box reaches out of the objective's domain
};

struct Survey {
  Terrain terrain = Terrain::undefined;
  /// How far from linear any element of the gradient is: 0 for a quadratic, about 1 for a kink.
  double bend = 0;
  /// The largest change seen in each element of the gradient.
  Vector swing{};
};

/// Samples gradients in the box x +- radius. Only their signs and ratios count, so the answer does
/// not depend on the objective's scale or offset. `effort` is a number of samples worth spending.
Survey survey(Objective& objective, const Sample& centre, View start, View radius,
              std::size_t effort);

}  // namespace switchback::detail
