#pragma once

#include <string_view>
#include <switchback/check/options.hpp>
#include <switchback/check/report.hpp>

#include "check/witness/witness.hpp"

namespace switchback::check {

/// Examines `point`, and the random points that the options ask for, until one fails. The report
/// calls the claimed slopes by this `noun`, such as "gradient".
GradientCheck hold_inquiry(Witness& witness, std::string_view noun, const Params& point,
                           const CheckOptions& options);

}  // namespace switchback::check
