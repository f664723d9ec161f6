// Mistakes that put right slopes in wrong places.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <utility>

#include "check/diagnosis/evidence.hpp"

namespace switchback::check {

namespace {

using Clues = std::span<const Clue>;
/// Where the gradient holds the slope that belongs at an index.
using Source = std::function<std::size_t(std::size_t)>;

bool is_held_at(const Clue& clue, std::size_t source) {
  return source < clue.all_claimed.size() &&
         std::abs(clue.measured - clue.all_claimed[source]) <= clue.tolerance;
}

bool all_held_at(Clues clues, const Source& source) {
  return std::ranges::all_of(
      clues, [&](const Clue& clue) { return is_held_at(clue, source(clue.index)); });
}

/// How often a claim that has nothing to do with this slope would pass for it.
double chance_of_match(const Clue& clue) {
  const auto matches = std::ranges::count_if(clue.all_claimed, [&](double claimed) {
    return std::abs(clue.measured - claimed) <= clue.tolerance;
  });
  const double repeats =
      static_cast<double>(matches - 1) / static_cast<double>(clue.all_claimed.size() - 1);
  return std::min(1.0, repeats + 2 * clue.tolerance / std::abs(clue.gap()));
}

/// Whether the slopes that are held at their `source` are too many, and too distinct, to have
/// matched by chance in one of so many `tries`.
bool is_supported(const Evidence& evidence, const Source& source, double tries) {
  constexpr int most_clues = 64;
  double chance = tries;
  int count = 0;
  for (const Clue& clue : evidence.wrong) {
    const std::size_t from = source(clue.index);
    // A claim that is right where it stands has not been misplaced.
    if (is_held_at(clue, from) &&
        !std::ranges::binary_search(evidence.right, from, {}, &Clue::index)) {
      chance *= chance_of_match(clue);
      if (chance <= most_chance || ++count == most_clues) {
        break;
      }
    }
  }
  return chance <= most_chance;
}

/// Whether a rearrangement of one whole block explains the right slopes as well as the wrong ones.
bool rearranges(const Evidence& evidence, const BlockLayout::Block& block, const Source& local) {
  const Source source = [&](std::size_t index) {
    const bool is_inside = index >= block.offset && index - block.offset < block.size;
    return is_inside ? block.offset + local(index - block.offset) : index;
  };
  return all_held_at(evidence.wrong, source) && all_held_at(evidence.right, source) &&
         is_supported(evidence, source, 1);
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
  const auto is_held = [&](const Clue& clue) {
    return is_held_at(clue, clue.index + static_cast<std::size_t>(shift));
  };
  const auto fits = [&](const Clue& clue) {
    const std::size_t to_end =
        shift > 0 ? first.back().index - clue.index : clue.index - first.front().index;
    return is_held(clue) || to_end < places;
  };
  // The slope that is furthest from that end rules out most shifts at once.
  if (!is_held(shift > 0 ? first.front() : first.back())) {
    return false;
  }
  return shift > 0 ? std::ranges::all_of(evidence.wrong, fits)
                   : std::ranges::all_of(std::views::reverse(evidence.wrong), fits);
}

/// Only the shortest shift that fits is weighed.
std::optional<Pattern> find_shifted(const Evidence& evidence) {
  const Clues first = evidence.first_wrong();
  const std::size_t most =
      std::min(evidence.slopes.size() / 2, first.back().index - first.front().index);
  for (std::ptrdiff_t places = 1; std::cmp_less_equal(places, most); ++places) {
    for (const std::ptrdiff_t shift : {places, -places}) {
      if (!is_shifted_by(evidence, shift)) {
        continue;
      }
      const auto source = [&](std::size_t k) { return k + static_cast<std::size_t>(shift); };
      const auto held = std::ranges::count_if(
          evidence.wrong, [&](const Clue& clue) { return is_held_at(clue, source(clue.index)); });
      const auto lost = std::ssize(evidence.wrong) - held;
      if (held < 2 || held < lost ||
          !is_supported(evidence, source, 2 * static_cast<double>(places))) {
        return std::nullopt;
      }
      return Pattern{Mistake::shifted,
                     fmt::format("the indices are shifted: each slope stands {} place{} too {}",
                                 places, places == 1 ? "" : "s", shift > 0 ? "late" : "early")};
    }
  }
  return std::nullopt;
}

/// Pairs each wrong slope with the wrong claim of the same rank, so that no claim serves twice.
/// Empty unless each is held there.
std::map<std::size_t, std::size_t> match_by_rank(Clues clues) {
  if (std::ranges::any_of(clues, [](const Clue& clue) { return std::isnan(clue.gap()); })) {
    return {};
  }
  std::vector<Clue> by_truth(clues.begin(), clues.end());
  std::vector<Clue> by_claim = by_truth;
  std::ranges::sort(by_truth, {}, &Clue::measured);
  std::ranges::sort(by_claim, {}, &Clue::claimed);
  std::map<std::size_t, std::size_t> sources;
  for (std::size_t rank = 0; rank < clues.size(); ++rank) {
    if (!is_held_at(by_truth[rank], by_claim[rank].index)) {
      return {};
    }
    sources[by_truth[rank].index] = by_claim[rank].index;
  }
  return sources;
}

struct Permutation {
  Pattern pattern;
  bool is_of_pairs;
};

std::optional<Permutation> find_permutation(const Evidence& evidence) {
  const Clues first = evidence.first_wrong();
  const auto sources = match_by_rank(first);
  const Source source = [&](std::size_t index) { return sources.at(index); };
  if (sources.empty() || !all_held_at(evidence.wrong, source)) {
    return std::nullopt;
  }
  const std::string one = evidence.slopes.name(first[0].index);
  const std::string other = evidence.slopes.name(source(first[0].index));
  const bool is_of_pairs = std::ranges::all_of(
      sources, [&](const auto& entry) { return source(entry.second) == entry.first; });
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
