#pragma once

#include "objective/objective.hpp"

namespace switchback::detail {

/// Whether the flat region around `centre` is a floor, such as a hinge loss has, and not a slope
/// that rounding has erased. Looks at its rim on the way to `outside`, which differs from the
/// centre only in elements that are flat.
bool rises_at_rim(Objective& objective, const Sample& centre, Vector outside);

}  // namespace switchback::detail
