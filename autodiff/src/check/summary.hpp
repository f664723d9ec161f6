#pragma once

#include <string_view>
#include <switchback/check/report.hpp>

#include "check/witness/witness.hpp"

namespace switchback::check {

/// The verdict of one examination, its reason, and the slopes in the order of a report.
GradientCheck summarize(const Examination& examination, const Witness& witness,
                        std::string_view noun);

}  // namespace switchback::check
