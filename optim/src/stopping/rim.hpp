#pragma once

#include <cstdint>

#include "objective/objective.hpp"

namespace switchback::detail {

/// How a flat region ends.
enum class Rim : std::uint8_t {
  none,
  rises,  ///< it is a floor, such as a hinge loss has
  fades,  ///< it is a slope that rounding has erased
};

/// Looks for the rim of the flat region around `centre` on the way to `outside`, which differs from
/// the centre only in elements that are flat.
Rim find_rim(Objective& objective, const Sample& centre, Vector outside);

}  // namespace switchback::detail
