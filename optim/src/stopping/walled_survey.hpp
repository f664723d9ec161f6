#pragma once

#include "stopping/survey.hpp"

namespace switchback::detail {

/// As `survey`, for an objective with walls. Elements that a wall pins are at their best already.
/// The others see the objective mirrored in their bounds, which makes a minimum on a bound an
/// ordinary one.
Survey survey_within_walls(Objective& objective, const Sample& centre, View start, View radius,
                           std::size_t effort);

}  // namespace switchback::detail
