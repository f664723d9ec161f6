// Mistakes in the values of slopes. Most have the form gap = c basis, for some number c.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "check/diagnosis/evidence.hpp"

namespace switchback::check {

namespace {

using Clues = std::span<const Clue>;
using Basis = double (*)(const Clue&);

struct Interval {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool holds(double number) const { return low <= number && number <= high; }
  [[nodiscard]] double middle() const { return low / 2 + high / 2; }
};

Interval between(double one, double other) {
  return {std::min(one, other), std::max(one, other)};
}

/// The values of c that fit every clue, if there are any.
std::optional<Interval> fit(Clues clues, Basis basis) {
  Interval all;
  for (const Clue& clue : clues) {
    const double size = basis(clue);
    if (size == 0 || !std::isfinite(clue.gap() / size)) {
      return std::nullopt;
    }
    const Interval one =
        between((clue.gap() - clue.tolerance) / size, (clue.gap() + clue.tolerance) / size);
    all = {std::max(all.low, one.low), std::min(all.high, one.high)};
  }
  return all.low <= all.high ? std::optional(all) : std::nullopt;
}

/// How often a clue would fit a c that it had no part in, by chance.
double chance_of(const Clue& clue) {
  return std::min(1.0, 2 * clue.tolerance / std::abs(clue.gap()) / clue.novelty);
}

/// The sharpest clue only fixes c, and a repeat of a clue tests nothing.
bool is_supported(Clues clues) {
  std::set<std::pair<double, double>> seen;
  double chance = 1;
  double sharpest = 1;
  for (const Clue& clue : clues) {
    if (seen.emplace(clue.x, clue.claimed()).second) {
      const double own = chance_of(clue);
      chance *= std::max(own, sharpest);
      sharpest = std::min(own, sharpest);
    }
    if (chance <= most_chance) {
      return true;
    }
  }
  return false;
}

/// The number in the interval that has the fewest digits.
std::string simplest(const Interval& interval) {
  std::string text;
  for (int digits = 1; digits <= std::numeric_limits<double>::max_digits10; ++digits) {
    const double scale =
        std::pow(10.0, digits - 1 - std::floor(std::log10(std::abs(interval.middle()))));
    const double rounded = std::round(interval.middle() * scale) / scale;
    text = fmt::format("{:.{}g}", std::isfinite(rounded) ? rounded : interval.middle(),
                       std::max(digits, 6));
    if (interval.holds(rounded)) {
      break;
    }
  }
  return text;
}

/// The one whole number, other than 0 and 1, in an interval too narrow to hold one by chance.
std::optional<double> whole_number(const Interval& interval) {
  const double whole = std::round(interval.middle());
  const bool is_narrow = interval.high - interval.low <= most_chance;
  return is_narrow && interval.holds(whole) && std::abs(whole) > 1 ? std::optional(whole)
                                                                   : std::nullopt;
}

/// The ratios of the true slopes to the claimed ones that fit.
std::optional<Interval> fit_ratio(Clues clues) {
  const auto c = fit(clues, [](const Clue& clue) { return clue.claimed(); });
  return c ? std::optional(Interval{1 + c->low, 1 + c->high}) : std::nullopt;
}

std::optional<Pattern> find_term(Clues clues, Basis basis, Mistake mistake,
                                 std::string_view description) {
  const auto c = fit(clues, basis);
  if (!c || !is_supported(clues)) {
    return std::nullopt;
  }
  return Pattern{mistake, fmt::format(fmt::runtime(description), simplest(*c))};
}

/// Each slope lacks its own constant, which only a second point can show.
std::optional<Pattern> find_separate_constants(const Evidence& evidence) {
  const Clues first = evidence.first_wrong();
  double chance = 1;
  for (const Clue& again : Clues(evidence.wrong).subspan(first.size())) {
    const Clue& before = *std::ranges::lower_bound(first, again.index, {}, &Clue::index);
    if (!(std::abs(again.gap() - before.gap()) <= again.tolerance + before.tolerance)) {
      return std::nullopt;
    }
    chance *= std::min(1.0, chance_of(again) + chance_of(before));
  }
  if (chance > most_chance) {
    return std::nullopt;
  }
  return Pattern{Mistake::constant_term,
                 "a constant term is missing from each slope, as of a forgotten linear term in f"};
}

std::optional<Pattern> find_fixed_term(const Evidence& evidence) {
  const Basis one = [](const Clue& /*clue*/) { return 1.0; };
  const Basis side = [](const Clue& clue) { return clue.x == 0 ? 0 : std::copysign(1.0, clue.x); };
  if (auto same = find_term(evidence.wrong, one, Mistake::constant_term,
                            "a constant term of {} is missing")) {
    return same;
  }
  if (auto absolute = find_term(evidence.wrong, side, Mistake::absolute_term,
                                "a term {} x/|x| is missing, as of a forgotten L1 penalty")) {
    return absolute;
  }
  return find_separate_constants(evidence);
}

}  // namespace

std::optional<Pattern> find_plain_pattern(const Evidence& evidence) {
  const Clues clues = evidence.wrong;
  if (std::ranges::none_of(evidence.first_wrong(),
                           [](const Clue& clue) { return std::isfinite(clue.claimed()); })) {
    return Pattern{Mistake::not_finite, "the slope is NaN or infinite although f is smooth"};
  }
  if (std::ranges::all_of(clues, [](const Clue& clue) { return clue.claimed() == 0; })) {
    return Pattern{Mistake::zero, "the slope was left at zero"};
  }
  if (const auto ratio = fit_ratio(clues); ratio && ratio->holds(-1)) {
    return Pattern{Mistake::sign, "the sign is flipped"};
  }
  return std::nullopt;
}

std::optional<Pattern> find_factor(const Evidence& evidence) {
  const Clues clues = evidence.wrong;
  const auto ratio = fit_ratio(clues);
  if (!ratio || ratio->holds(0)) {
    return std::nullopt;
  }
  const Interval factor = between(1 / ratio->low, 1 / ratio->high);
  const auto pattern = [&](const std::string& number) {
    return Pattern{Mistake::factor,
                   fmt::format("there is a constant factor: the claim is {} times the "
                               "true slope",
                               number)};
  };
  if (const auto whole = whole_number(factor)) {
    return pattern(fmt::format("{:.0f}", *whole));
  }
  if (const auto whole = whole_number(*ratio)) {
    return pattern(fmt::format("{}1/{:.0f}", *whole < 0 ? "-" : "", std::abs(*whole)));
  }
  return is_supported(clues) ? std::optional(pattern(simplest(factor))) : std::nullopt;
}

std::vector<Pattern> find_fitted_patterns(const Evidence& evidence) {
  const Basis input = [](const Clue& clue) { return clue.x; };
  std::vector<Pattern> patterns;
  for (const auto& pattern :
       {find_factor(evidence),
        find_term(evidence.wrong, input, Mistake::proportional_term,
                  "a term proportional to x, {} x, is missing, as of a forgotten penalty"),
        find_fixed_term(evidence)}) {
    if (pattern) {
      patterns.push_back(*pattern);
    }
  }
  return patterns;
}

}  // namespace switchback::check
