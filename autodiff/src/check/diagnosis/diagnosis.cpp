#include "check/diagnosis/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <switchback/ops/random.hpp>

#include "check/diagnosis/place.hpp"
#include "check/slope/judge.hpp"

namespace switchback::check {

namespace {

constexpr std::size_t revisits_per_block = 4;
constexpr std::size_t most_blocks = 8;

/// A move to a second point, by `share` of each element's size or of `least_size`.
struct Move {
  double share;
  double least_size;
};

/// The first suits elements that are small by chance, the third a domain that ends further out, and
/// the last a function of short range.
constexpr std::array moves{Move{0.2, 1}, Move{0.2, 0}, Move{-0.2, 0}, Move{1e-3, 0}};

void add_clues(const Examination& examination, Verdict verdict, std::optional<Move> move,
               std::vector<Clue>& clues) {
  for (const auto& [index, check, tolerance] : examination.components) {
    if (check.verdict == verdict) {
      clues.push_back({index, examination.x[index % examination.x.size()], check.measured,
                       tolerance, examination.claimed, std::abs(move.value_or(moves[0]).share),
                       move.has_value()});
    }
  }
}

/// A positive share leads away from zero, where domains often end.
Vector moved(const Layout& inputs, Vector x, Move move) {
  Random random(1);
  for (const BlockLayout::Block& block : inputs.blocks()) {
    for (double& element : std::span(x).subspan(block.offset, block.size)) {
      const double size = element == 0 ? 1 : std::max(std::abs(element), move.least_size);
      const double distance = move.share * size * (0.5 + random.uniform());
      element = round_to(block.dtype, element + distance * std::copysign(1.0, element));
    }
  }
  return x;
}

/// The wrong slopes, split by block.
std::vector<Evidence> by_block(const Evidence& evidence) {
  std::vector<Evidence> parts;
  for (const Clue& clue : evidence.wrong) {
    const std::size_t block = evidence.slopes.block_of(clue.index);
    auto part = std::ranges::find(parts, block, [&](const Evidence& other) {
      return evidence.slopes.block_of(other.wrong[0].index);
    });
    if (part != parts.end()) {
      part->wrong.push_back(clue);
    } else if (parts.size() < most_blocks) {
      parts.push_back({evidence.slopes, {clue}, evidence.right});
    }
  }
  return parts;
}

std::vector<std::size_t> choose_revisits(const Evidence& evidence) {
  std::vector<std::size_t> indices;
  for (const Evidence& part : by_block(evidence)) {
    const std::size_t count = std::min(part.wrong.size(), revisits_per_block);
    for (std::size_t k = 0; k < count; ++k) {
      indices.push_back(part.wrong[(2 * k + 1) * part.wrong.size() / (2 * count)].index);
    }
  }
  return indices;
}

/// Adds clues that refer to `second`.
void revisit(Witness& witness, const Examination& first, Examination& second, Evidence& evidence) {
  const std::vector<std::size_t> indices = choose_revisits(evidence);
  const std::size_t known = evidence.wrong.size();
  for (const Move move : moves) {
    try {
      second = witness.examine(moved(witness.inputs(), first.x, move), indices);
    } catch (const std::exception&) {
      continue;  // the caller never asked for this point, and the verdict stands without it
    }
    // A gradient that was worked out for one point alone tells nothing elsewhere.
    const bool is_fixed = second.claimed == first.claimed;
    if (!is_fixed) {
      add_clues(second, Verdict::fail, move, evidence.wrong);
    }
    if (is_fixed || evidence.wrong.size() > known) {
      return;
    }
  }
}

std::vector<Pattern> find_patterns(const Evidence& evidence) {
  for (const auto find : {find_plain_pattern, find_index_pattern}) {
    if (auto pattern = find(evidence)) {
      return {std::move(*pattern)};
    }
  }
  return find_fitted_patterns(evidence);
}

Pattern describe(const Evidence& evidence, bool is_sample) {
  const std::vector<Pattern> patterns = find_patterns(evidence);
  const Place place = find_place(evidence, is_sample);
  const std::string where = place.text.empty() ? "" : place.text + ", ";
  if (patterns.empty() && place.is_block) {
    return {Mistake::block, where + "the slopes are wrong, and no simpler pattern fits."};
  }
  if (patterns.empty()) {
    return {Mistake::unknown, "no simple pattern fits the error" +
                                  (place.text.empty() ? "" : " " + place.text) + "."};
  }
  const Pattern& best = patterns.front();
  std::string text = fmt::format("{}{}.", best.says_where ? "" : where, best.text);
  if (patterns.size() > 1) {
    text += fmt::format(" Or else {}.", patterns[1].text);
  }
  return {best.mistake, std::move(text)};
}

/// Blocks often have their own code, and so their own mistakes.
Pattern describe_blocks(const Evidence& evidence, bool is_sample) {
  Pattern whole = describe(evidence, is_sample);
  const std::vector<Evidence> parts = by_block(evidence);
  if (whole.mistake != Mistake::unknown || parts.size() == 1) {
    return whole;
  }
  std::string text;
  for (const Evidence& part : parts) {
    const Pattern own = describe(part, is_sample);
    text += text.empty() ? own.text : "\n  " + own.text;
    whole.mistake = whole.mistake == Mistake::unknown && own.mistake != Mistake::block
                        ? own.mistake
                        : whole.mistake;
  }
  return whole.mistake == Mistake::unknown ? whole : Pattern{whole.mistake, std::move(text)};
}

/// Where no slope is sharp enough to fail on its own, their sums may still show a sign or a factor.
Pattern describe_directions(const Layout& slopes, const Examination& failure) {
  Evidence sums{slopes};
  for (const SlopeCheck& direction : failure.directions) {
    if (direction.verdict == Verdict::fail) {
      sums.wrong.push_back({.index = 0,
                            .x = 0,
                            .measured = direction.measured,
                            .tolerance = std::max(pattern_bars * direction.error,
                                                  1e-5 * std::abs(direction.measured)),
                            .all_claimed = {&direction.claimed, 1},
                            .novelty = 1,
                            .is_revisit = false});
    }
  }
  for (const auto find : {find_plain_pattern, find_factor}) {
    if (const auto pattern = find(sums)) {
      return {pattern->mistake,
              fmt::format("along the directions that failed, {}.", pattern->text)};
    }
  }
  return {Mistake::unknown,
          "the error shows in a sum of many slopes, but in none that was measured on its own."};
}

}  // namespace

std::span<const Clue> Evidence::first_wrong() const {
  return {wrong.begin(), std::ranges::lower_bound(wrong, true, {}, &Clue::is_revisit)};
}

Pattern diagnose(Witness& witness, const Examination& failure) {
  Evidence evidence{witness.slopes()};
  add_clues(failure, Verdict::fail, std::nullopt, evidence.wrong);
  add_clues(failure, Verdict::pass, std::nullopt, evidence.right);
  if (evidence.wrong.empty()) {
    return describe_directions(witness.slopes(), failure);
  }
  Examination second;
  revisit(witness, failure, second, evidence);
  return describe_blocks(evidence, !failure.directions.empty());
}

}  // namespace switchback::check
