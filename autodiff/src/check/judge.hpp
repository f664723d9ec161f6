// The verdict on one slope.
#pragma once

#include <switchback/check/report.hpp>

#include "check/ladder.hpp"

namespace switchback::check {

struct Claim {
  double slope;
  /// What a 1% error is a hundredth of, if more than the slope: along a random direction the slope
  /// may be small by chance.
  double typical = 0;
};

struct Finding {
  SlopeCheck check;
  double sharpness = 0;  ///< the smallest relative error that would have failed; 0 if not relative
  double variation = 0;  ///< how much f changes over the scale of x
  double reach = 0;  ///< nonzero if the slope agrees, but is too small to measure at this length
};

Finding judge(const Line& line, const Claim& claim);

/// Passes a slope that was too small to measure if it is zero beside the `variation` of f along
/// other lines.
void judge_against_others(Finding& finding, double variation, DType dtype);

}  // namespace switchback::check
