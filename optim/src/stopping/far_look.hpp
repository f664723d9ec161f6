#pragma once

#include "objective/objective.hpp"

namespace switchback::detail {

/// Whether the objective falls away from `centre`, one way or the other along a line, far beyond
/// the box of `radius` and without rising first. `noise` is that of its values.
bool falls_away(Objective& objective, const Sample& centre, View start, View direction, View radius,
                double noise);

}  // namespace switchback::detail
