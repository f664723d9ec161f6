#include "check/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

namespace switchback::check {

namespace {

/// A slope, before it is given its name.
struct Ranked {
  const SlopeCheck* check;
  std::optional<std::size_t> index;  ///< unless it is a direction
  std::tuple<int, bool, float, double> badness;
};

/// Failures come first, then doubts; among equals, components, and the larger disagreement.
Ranked rank(const SlopeCheck& slope, std::optional<std::size_t> index) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const double gap = std::abs(slope.claimed - slope.measured);
  const double size = std::max(std::abs(slope.claimed), std::abs(slope.measured));
  const double relative = gap == 0 ? 0 : gap / size;
  const int severity =
      slope.verdict == Verdict::fail ? 2 : static_cast<int>(slope.verdict != Verdict::pass);
  const bool is_broken = std::isnan(relative);
  // As a float, so that slopes that share a factor tie, and the largest of them comes first.
  const auto share = static_cast<float>(is_broken ? infinity : relative);
  return {&slope, index, {severity, index.has_value(), share, is_broken ? infinity : gap}};
}

std::vector<Ranked> rank_all(const Examination& examination) {
  std::vector<Ranked> ranked;
  ranked.reserve(examination.components.size() + examination.directions.size());
  for (const Observation& observation : examination.components) {
    ranked.push_back(rank(observation.check, observation.index));
  }
  for (const SlopeCheck& direction : examination.directions) {
    ranked.push_back(rank(direction, std::nullopt));
  }
  return ranked;
}

/// The worst, but no more than could be read.
std::vector<SlopeCheck> worst_slopes(std::vector<Ranked> ranked, const Layout& slopes) {
  const auto is_worse = [](const Ranked& a, const Ranked& b) {
    return std::tie(a.badness, b.check) > std::tie(b.badness, a.check);
  };
  const std::size_t kept = std::min(ranked.size(), most_components);
  std::ranges::partial_sort(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(kept), is_worse);
  std::vector<SlopeCheck> worst;
  for (const Ranked& slope : std::span(ranked).first(kept)) {
    worst.push_back(*slope.check);
    if (slope.index) {
      worst.back().name = slopes.name(*slope.index);
    }
  }
  return worst;
}

std::string describe(const Examination& examination, std::span<const Ranked> all,
                     const SlopeCheck& worst, std::string_view noun, Reference reference) {
  const std::string_view witness = reference == Reference::tape ? "the tape" : "finite differences";
  const auto count = std::ranges::count(all, worst.verdict,
                                        [](const Ranked& slope) { return slope.check->verdict; });
  if (worst.verdict == Verdict::undecided) {
    return fmt::format("no slope is shown wrong, but {} of {} could not be judged. At {}, {}.",
                       count, all.size(), worst.name, worst.doubt);
  }
  if (worst.verdict == Verdict::fail) {
    return fmt::format("the {} disagrees with {} {}.", noun, witness,
                       examination.directions.empty()
                           ? fmt::format("in {} of {} slopes", count, all.size())
                           : "in a large point, of which only some slopes were measured");
  }
  std::string text = fmt::format("the {} agrees with {}{}.", noun, witness,
                                 reference == Reference::tape ? " down to rounding" : "");
  if (!examination.coverage.empty()) {
    text += "\nLarge blocks were checked along random directions. These would have shown:";
    text += examination.coverage;
  }
  return text;
}

}  // namespace

GradientCheck summarize(const Examination& examination, const Witness& witness,
                        std::string_view noun) {
  if (!examination.obstacle.empty()) {
    return {.reason = examination.obstacle, .point = examination.x};
  }
  const std::vector<Ranked> all = rank_all(examination);
  if (all.empty()) {
    return {.verdict = Verdict::pass, .reason = "there are no slopes to check."};
  }
  GradientCheck check{.slopes = worst_slopes(all, witness.slopes()), .point = examination.x};
  check.verdict = check.slopes.front().verdict;
  check.reason = describe(examination, all, check.slopes.front(), noun, witness.reference());
  return check;
}

}  // namespace switchback::check
