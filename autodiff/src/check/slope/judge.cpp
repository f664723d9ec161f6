#include "check/slope/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "check/slope/estimate.hpp"

namespace switchback::check {

namespace {

// In error bars. A bar of `tight` then puts any slope that passes within 1% of the truth.
constexpr double agreement_bars = 3;
constexpr double failure_bars = 10;
constexpr double tight = 2e-3;

/// The error bar of a zero slope, relative to how much f varies nearby.
constexpr double tight_for_zero = 1e-3;

/// The tail of a decay or a peak passes through every size, so some entry is always in the noise.
constexpr double negligible_in_column = 1e-9;

/// A gradient that sums many terms finds a minimum only to so many units in the last place of x.
constexpr double ulps_of_minimum = 1000;

constexpr const char* too_noisy =
    "noise or jumps in f could hide an error of 1% in this slope. Try a steeper point, float64 "
    "throughout, or f without its large terms";

/// The relative error that rounding in the gradient's own arithmetic may explain.
double claim_rounding(DType dtype) {
  return dtype == DType::float32 ? 1e-5 : 1e-6;
}

/// One side can pass a slope that was in doubt, or measure a failure more sharply.
bool improves_on(const SlopeCheck& one_sided, const SlopeCheck& central) {
  if (central.verdict == Verdict::undecided) {
    return one_sided.verdict == Verdict::pass;
  }
  return one_sided.verdict == Verdict::fail && one_sided.error < central.error;
}

class Judge {
 public:
  Judge(const Line& line, const Claim& claim) : ladder_(line), claim_(claim) {}

  Finding run() {
    if (auto finding = judge_quickly()) {
      return *finding;
    }
    const auto central = judge_side(Side::both);
    if (central && (central->check.verdict == Verdict::pass || !is_near_edge())) {
      return *central;
    }
    for (const Side side : {Side::right, Side::left}) {
      const auto one_sided = judge_side(side);
      if (one_sided && (!central || improves_on(one_sided->check, central->check))) {
        return *one_sided;
      }
    }
    return central.value_or(isolated());
  }

  /// Judges the function's own first estimate.
  Finding run_unclaimed() {
    claim_.slope = window_below(usual_step(dtype()) * ladder_.scale()).slope;
    return run();
  }

 private:
  std::optional<Finding> judge_side(Side side) {
    const auto estimate = estimate_slope(ladder_, side);
    return estimate ? std::optional(allow_for_stairs(*estimate, side)) : std::nullopt;
  }

  /// Whether the domain ends so close by that central differences are left with useless steps.
  bool is_near_edge() {
    const double usable_step = std::sqrt(epsilon(dtype())) * ladder_.scale();
    return !ladder_.window(ladder_.window_below(100 * usable_step)).is_finite();
  }

  [[nodiscard]] Finding isolated() const {
    Finding finding;
    finding.check.claimed = claim_.slope;
    finding.check.measured = finding.check.error = std::numeric_limits<double>::quiet_NaN();
    finding.check.doubt = "f is not finite on either side. Try a point further inside its domain";
    return finding;
  }

  Window window_below(double step) {
    return ladder_.window(ladder_.window_below(step), ladder_.line().side);
  }

  [[nodiscard]] DType dtype() const { return ladder_.line().dtype; }

  [[nodiscard]] double size(const Estimate& estimate) const {
    return std::max(std::abs(estimate.slope), claim_.typical);
  }

  [[nodiscard]] double tolerance(const Estimate& estimate, double bars) const {
    return std::max(bars * estimate.error, claim_rounding(dtype()) * size(estimate));
  }

  [[nodiscard]] bool within(const Estimate& estimate, double bars) const {
    return std::abs(claim_.slope - estimate.slope) <= tolerance(estimate, bars);
  }

  [[nodiscard]] bool is_tight(const Estimate& estimate) const {
    return estimate.error <= tight * size(estimate);
  }

  [[nodiscard]] bool is_zero(const Estimate& estimate) const {
    const double unseen =
        std::max(agreement_bars * estimate.error, claim_rounding(dtype()) * estimate.change);
    return std::abs(estimate.slope) <= unseen && estimate.error <= tight_for_zero * estimate.change;
  }

  /// Whether both slopes are zero, but for the last digits of x.
  [[nodiscard]] bool is_stationary(const Estimate& estimate) const {
    const double least = ulps_of_minimum * epsilon(DType::float64) * estimate.sensitivity;
    return is_zero(estimate) && std::max(std::abs(claim_.slope), std::abs(estimate.slope)) < least;
  }

  /// Close agreement is no accident, so one window can pass a slope. It can never be the first to
  /// fail one.
  std::optional<Finding> judge_quickly() {
    const double usual = usual_step(dtype());
    const double scale = ladder_.scale();
    // The usual step; one that fits between the many kinks along a direction (along a component, it
    // might see only the tread of a stair); and one for an x that is small by chance.
    const double between_kinks = usual * scale / (ladder_.line().is_direction ? 1000 : 1);
    for (const double step : {usual * scale, between_kinks, usual * std::max(scale, 1.0)}) {
      const Window window = window_below(step);
      if (!window.is_finite()) {
        continue;
      }
      const Estimate estimate = estimate_from(ladder_, window, claim_.known_noise.value_or(0));
      const bool unused =
          claim_.slope == 0 && window.change == 0 && (!claim_.is_decisive || is_flat_far_out());
      if (unused || (is_sharp(estimate) && within(estimate, 1))) {
        return finding(estimate, Verdict::pass);
      }
      if (is_clearly_wrong(estimate)) {
        return finding(estimate, Verdict::fail);
      }
      if (!claim_.is_decisive && step >= usual * scale) {
        // Doubt at the steps of a small x may be cleared at those of 1.
        auto rough = judge_roughly(estimate);
        if (rough && (rough->check.verdict != Verdict::undecided || step >= usual / 10)) {
          return rough;
        }
      }
      if (is_sharp(estimate) && !within(estimate, failure_bars)) {
        break;  // a noisier window must not excuse this
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_sharp(const Estimate& estimate) const {
    return estimate.error < (dtype() == DType::float32 ? 3e-4 : 1e-5) * size(estimate);
  }

  [[nodiscard]] bool is_clearly_wrong(const Estimate& estimate) const {
    return claim_.known_noise && is_tight(estimate) && !is_stationary(estimate) &&
           !within(estimate, failure_bars * failure_bars);
  }

  /// Where longer steps do better, noise is the limit and the whole ladder would add little. No
  /// pass rests on this slope, so its error bar is taken as it is.
  std::optional<Finding> judge_roughly(const Estimate& usual) {
    constexpr double much_longer = 250;
    const Window window = window_below(much_longer * usual.step);
    const Estimate longer = estimate_from(ladder_, window, usual.error * usual.step);
    if (is_clearly_wrong(longer)) {
      return finding(longer, Verdict::fail);
    }
    const Estimate& best = longer.error < usual.error ? longer : usual;
    const bool is_settled = longer.error < usual.error || is_tight(usual);
    if (!is_settled || !within(best, agreement_bars)) {
      return std::nullopt;
    }
    return is_tight(best) ? finding(best, Verdict::pass) : undecided(best, too_noisy);
  }

  bool is_flat_far_out() {
    const Window window = ladder_.window(0, ladder_.line().side);
    return window.is_finite() && window.change == 0;
  }

  /// Whether any window measures a clear slope that is not the claimed one.
  bool is_contradicted(Side side) {
    for (std::size_t index = 0; index < ladder_.windows(); ++index) {
      const Estimate estimate = estimate_from(ladder_, ladder_.window(index, side));
      if (failure_bars * estimate.error < std::abs(estimate.slope) &&
          !within(estimate, failure_bars)) {
        return true;
      }
    }
    return false;
  }

  /// Where f is a staircase, its slope is that of the flight, and the stairs are noise.
  Finding allow_for_stairs(const Estimate& tread, Side side) {
    Finding on_tread = decide(tread, side);
    const bool passed = on_tread.check.verdict == Verdict::pass;
    const bool is_narrow = tread.break_step < nearby * ladder_.scale();
    if (passed && !is_narrow && !is_contradicted(side)) {
      return on_tread;
    }
    Estimate flight = tread;
    double noise = 0;
    constexpr int most_sizes_of_stairs = 4;
    for (int round = 0; round < most_sizes_of_stairs; ++round) {
      const double height = stair_height(ladder_, flight, side);
      if (height <= noise) {
        break;
      }
      noise = 2 * height;
      flight = estimate_slope(ladder_, side, noise).value_or(flight);
    }
    if (noise == 0) {
      return on_tread;
    }
    Finding on_flight = decide(flight, side);
    if (!passed || on_flight.check.verdict == Verdict::pass) {
      return on_flight;
    }
    if (!is_narrow && on_flight.check.verdict == Verdict::undecided) {
      return on_tread;
    }
    return undecided(flight,
                     fmt::format("f moves in jumps of about {:.1e}, and the gradient is its slope "
                                 "between them. That is right for floor, but not for rounding",
                                 noise / 2));
  }

  Finding decide(const Estimate& estimate, Side side) {
    if (!std::isfinite(claim_.slope)) {
      return (is_tight(estimate) || is_zero(estimate)) && estimate.fine_noise == 0
                 ? finding(estimate, Verdict::fail)
                 : undecided(estimate,
                             "the slope is not finite, and f may have none here. Try "
                             "another point");
    }
    const bool is_at_minimum = is_stationary(estimate);
    if (!is_at_minimum && !within(estimate, failure_bars)) {
      return disagreement(estimate);
    }
    const bool agrees = is_at_minimum || within(estimate, agreement_bars);
    const bool is_constant = claim_.slope == 0 && estimate.change == 0;
    if (agrees && (is_tight(estimate) || is_constant)) {
      return finding(estimate, Verdict::pass);
    }
    if (const auto kink = side == Side::both ? describe_kink() : std::nullopt) {
      return undecided(estimate, *kink);
    }
    if (!agrees) {
      return undecided(estimate, "the disagreement is only a few error bars. Try another point");
    }
    if (is_zero(estimate)) {
      return finding(estimate, Verdict::pass);
    }
    Finding loose = undecided(estimate, too_noisy);
    loose.reach = std::max(ladder_.scale(), estimate.step);
    return loose;
  }

  /// A failure, unless the differences show no clear slope and may be blind to the claimed one.
  [[nodiscard]] Finding disagreement(const Estimate& estimate) const {
    const double claimed = std::abs(claim_.slope);
    if (std::abs(estimate.slope) > std::max(failure_bars * estimate.error, claimed / 100)) {
      return finding(estimate, Verdict::fail);
    }
    // What looks like noise may be that slope, bending within the shortest steps.
    if (estimate.fine_noise > 0 && 100 * claimed * ladder_.shortest_step() > estimate.fine_noise) {
      return undecided(estimate,
                       "f changes faster than the shortest step can follow. Try a point further "
                       "from its pole, or a milder case");
    }
    // A large x has long steps, which pass over ripples of ordinary length that noise hides.
    constexpr double ordinary_step = 0.1;
    if (claimed * ordinary_step <= failure_bars * estimate.error * estimate.step) {
      return undecided(estimate, too_noisy);
    }
    return finding(estimate, Verdict::fail);
  }

  std::optional<std::string> describe_kink() {
    const auto left = estimate_slope(ladder_, Side::left);
    const auto right = estimate_slope(ladder_, Side::right);
    if (!left || !right ||
        std::abs(left->slope - right->slope) <= failure_bars * (left->error + right->error)) {
      return std::nullopt;
    }
    return fmt::format(
        "f has a kink, with slope {:.4g} on the left and {:.4g} on the right. Try a point beside "
        "it",
        left->slope, right->slope);
  }

  [[nodiscard]] Finding finding(const Estimate& estimate, Verdict verdict) const {
    Finding result;
    result.check.verdict = verdict;
    result.check.claimed = claim_.slope;
    result.check.measured = estimate.slope;
    result.check.error = estimate.error;
    result.check.step = estimate.step;
    if (verdict == Verdict::pass) {
      result.variation = {estimate.change * ladder_.scale(), estimate.change};
    }
    result.dtype = dtype();
    result.tolerance = tolerance(estimate, pattern_bars);
    result.unseen = std::abs(claim_.slope - estimate.slope) + tolerance(estimate, failure_bars);
    return result;
  }

  [[nodiscard]] Finding undecided(const Estimate& estimate, std::string doubt) const {
    Finding result = finding(estimate, Verdict::undecided);
    result.check.doubt = std::move(doubt);
    return result;
  }

  Ladder ladder_;
  Claim claim_;
};

}  // namespace

Finding judge(const Line& line, const Claim& claim) {
  return Judge(line, claim).run();
}

double measure(const Line& line) {
  return Judge(line, {0}).run_unclaimed().check.measured;
}

void judge_against_others(Finding& finding, const Variation& variation, double steepest) {
  SlopeCheck& check = finding.check;
  const double claimed = std::abs(check.claimed);
  const double rounding = 100 * epsilon(finding.dtype);
  // By the rate too, or one huge input would make every other slope count as zero.
  const bool is_zero = claimed * finding.reach <= rounding * variation.total &&
                       claimed <= rounding * variation.rate &&
                       check.error * finding.reach <= tight_for_zero * variation.total;
  const bool is_negligible = claimed + check.error < negligible_in_column * steepest;
  if (finding.reach > 0 && (is_zero || is_negligible)) {
    check.verdict = Verdict::pass;
    check.doubt.clear();
  }
}

}  // namespace switchback::check
