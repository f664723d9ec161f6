// The verdict on one slope.
#pragma once

#include <limits>
#include <optional>
#include <switchback/check/report.hpp>

#include "check/slope/ladder.hpp"

namespace switchback::check {

/// How near a pattern of mistake must come to a measured slope, in error bars.
inline constexpr double pattern_bars = 5;

struct Claim {
  double slope;
  /// What a 1% error is a hundredth of, if more than the slope: along a random direction the slope
  /// may be small by chance.
  double typical = 0;
  /// Whether a pass rests on this claim. If not, a flat f needs no search for distant stairs.
  bool is_decisive = true;
  /// The noise in f, once other slopes have failed. The verdict on the whole no longer rests on
  /// this one, so a single window may fail it.
  std::optional<double> known_noise{};
};

/// How much f changes.
struct Variation {
  double total = 0;  ///< over the scale of x
  double rate = 0;   ///< per unit of x
};

struct Finding {
  SlopeCheck check;
  double unseen = std::numeric_limits<double>::infinity();  ///< how wrong the claim may still be
  double tolerance = 0;  ///< how near a pattern of mistake must come to the measured slope
  Variation variation;   ///< along this line, if it passed
  DType dtype = DType::float64;
  double reach = 0;  ///< nonzero if the slope agrees, but is too small to measure at this length
};

Finding judge(const Line& line, const Claim& claim);

/// The slope that `judge` would hold a claim against.
double measure(const Line& line);

/// Passes a slope that was too small to measure if it is zero beside the `variation` of f along
/// other lines, or negligible beside the `steepest` of the other outputs along this one.
void judge_against_others(Finding& finding, const Variation& variation, double steepest = 0);

}  // namespace switchback::check
