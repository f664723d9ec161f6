// Mistakes that put right slopes in wrong places.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "check/diagnosis/evidence.hpp"

namespace switchback::check {

namespace {

using Clues = std::span<const Clue>;
/// Where the gradient holds the slope that belongs at an index.
using Source = std::function<std::size_t(std::size_t)>;

bool is_held_at(const Clue& clue, std::size_t source) {
  return std::abs(clue.measured - clue.all_claimed[source]) <= clue.tolerance;
}

bool all_held_at(Clues clues, const Source& source) {
  return std::ranges::all_of(
      clues, [&](const Clue& clue) { return is_held_at(clue, source(clue.index)); });
}

/// Whether a rearrangement of one whole block explains the right slopes as well as the wrong ones.
bool rearranges(const Evidence& evidence, const BlockLayout::Block& block, const Source& local) {
  const Source source = [&](std::size_t index) {
    const bool is_inside = index >= block.offset && index - block.offset < block.size;
    return is_inside ? block.offset + local(index - block.offset) : index;
  };
  return all_held_at(evidence.wrong, source) && all_held_at(evidence.right, source);
}

/// A flat vector may hold a matrix of any shape.
std::optional<Pattern> find_transposed(const Evidence& evidence) {
  const BlockLayout::Block& block = evidence.slopes.block_at(evidence.wrong[0].index);
  if (block.shape.size() < 2 && evidence.first_wrong().size() <= 2) {
    return std::nullopt;
  }
  for (std::size_t rows = 2; rows <= block.size / 2; ++rows) {
    const std::size_t columns = block.size / rows;
    const auto source = [&](std::size_t k) { return k % columns * rows + k / columns; };
    if (block.size % rows == 0 && rearranges(evidence, block, source)) {
      return Pattern{Mistake::transposed,
                     fmt::format("the indices of {} are transposed: it holds the slopes of a {} by "
                                 "{} matrix column by column, not row by row",
                                 evidence.slopes.block_name(evidence.slopes.block_of(block.offset)),
                                 rows, columns),
                     true};
    }
  }
  return std::nullopt;
}

std::optional<Pattern> find_reversed(const Evidence& evidence) {
  const BlockLayout::Block& block = evidence.slopes.block_at(evidence.wrong[0].index);
  if (block.size <= 3 ||
      !rearranges(evidence, block, [&](std::size_t k) { return block.size - 1 - k; })) {
    return std::nullopt;
  }
  return Pattern{Mistake::swapped, "the slopes are swapped end for end"};
}

/// Slopes that a shift pushes past the end of the wrong ones are lost, or have wrapped around.
bool is_shifted_by(const Evidence& evidence, std::ptrdiff_t shift) {
  const Clues first = evidence.first_wrong();
  const auto places = static_cast<std::size_t>(std::abs(shift));
  std::size_t held = 0;
  std::size_t lost = 0;
  for (const Clue& clue : evidence.wrong) {
    const std::size_t source = clue.index + static_cast<std::size_t>(shift);
    const std::size_t to_end =
        shift > 0 ? first.back().index - clue.index : clue.index - first.front().index;
    if (source < clue.all_claimed.size() && is_held_at(clue, source)) {
      ++held;
    } else if (to_end < places) {
      ++lost;
    } else {
      return false;
    }
  }
  return held >= std::max<std::size_t>(lost, 2);
}

std::optional<Pattern> find_shifted(const Evidence& evidence) {
  const auto most = static_cast<std::ptrdiff_t>(evidence.slopes.size() / 2);
  for (std::ptrdiff_t places = 1; places <= most; ++places) {
    for (const std::ptrdiff_t shift : {places, -places}) {
      if (is_shifted_by(evidence, shift)) {
        return Pattern{Mistake::shifted,
                       fmt::format("the indices are shifted: each slope stands {} place{} too {}",
                                   places, places == 1 ? "" : "s", shift > 0 ? "late" : "early")};
      }
    }
  }
  return std::nullopt;
}

/// For each wrong slope, the wrong one whose claim is nearest to its true value.
std::map<std::size_t, std::size_t> nearest_claims(Clues clues) {
  std::vector<Clue> by_claim(clues.begin(), clues.end());
  std::erase_if(by_claim, [](const Clue& clue) { return std::isnan(clue.claimed()); });
  std::ranges::sort(by_claim, {}, &Clue::claimed);
  std::map<std::size_t, std::size_t> nearest;
  for (const Clue& clue : clues) {
    auto above = std::ranges::lower_bound(by_claim, clue.measured, {}, &Clue::claimed);
    if (above == by_claim.end() ||
        (above != by_claim.begin() &&
         clue.measured - above[-1].claimed() < above->claimed() - clue.measured)) {
      --above;
    }
    nearest[clue.index] = above->index;
  }
  return nearest;
}

struct Permutation {
  Pattern pattern;
  bool is_of_pairs;
};

std::optional<Permutation> find_permutation(const Evidence& evidence) {
  const Clues first = evidence.first_wrong();
  const auto nearest = nearest_claims(first);
  if (!all_held_at(evidence.wrong, [&](std::size_t index) { return nearest.at(index); })) {
    return std::nullopt;
  }
  const std::string one = evidence.slopes.name(first[0].index);
  const std::string other = evidence.slopes.name(nearest.at(first[0].index));
  const bool is_of_pairs = std::ranges::all_of(
      nearest, [&](const auto& entry) { return nearest.at(entry.second) == entry.first; });
  const std::string text =
      first.size() == 2
          ? fmt::format("the slopes of {} and {} are swapped", one, other)
          : fmt::format("{} slopes have swapped places: that of {}, for one, stands at {}",
                        first.size(), one, other);
  return Permutation{{Mistake::swapped, text, true}, is_of_pairs};
}

}  // namespace

std::optional<Pattern> find_index_pattern(const Evidence& evidence) {
  if (evidence.first_wrong().size() < 2) {
    return std::nullopt;
  }
  for (const auto find : {find_transposed, find_reversed}) {
    if (auto pattern = find(evidence)) {
      return pattern;
    }
  }
  const auto permutation = find_permutation(evidence);
  if (!permutation || !permutation->is_of_pairs) {
    if (auto shifted = find_shifted(evidence)) {
      return shifted;
    }
  }
  return permutation ? std::optional(permutation->pattern) : std::nullopt;
}

}  // namespace switchback::check
