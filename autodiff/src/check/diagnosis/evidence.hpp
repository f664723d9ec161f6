// The numbers that a pattern of mistake must fit.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <switchback/check/report.hpp>
#include <vector>

#include "check/layout.hpp"

namespace switchback::check {

/// A pattern is named only if numbers that follow none would fit it less often than this.
inline constexpr double most_chance = 0.02;

/// One slope at one point.
struct Clue {
  std::size_t index;
  double x;  ///< the input that it is with respect to
  double measured;
  double tolerance;
  View all_claimed;  ///< at that point
  /// About how much a gap that follows no pattern would differ from that of another clue, as a
  /// share of itself.
  double novelty;
  bool is_revisit;  ///< whether it is from a second point

  [[nodiscard]] double claimed() const { return all_claimed[index]; }
  /// What the claim lacks.
  [[nodiscard]] double gap() const { return measured - claimed(); }
};

struct Evidence {
  const Layout& slopes;
  std::vector<Clue> wrong{};  ///< by index, first those at the point that was checked
  std::vector<Clue> right{};  ///< by index, at that point

  /// The wrong ones at the point that was checked.
  [[nodiscard]] std::span<const Clue> first_wrong() const;
};

struct Pattern {
  Mistake mistake;
  std::string text;
  bool says_where = false;
};

/// Of slopes that are zero, not finite or flipped.
std::optional<Pattern> find_plain_pattern(const Evidence& evidence);
std::optional<Pattern> find_factor(const Evidence& evidence);
/// Of right slopes in the wrong places.
std::optional<Pattern> find_index_pattern(const Evidence& evidence);
/// The factors and missing terms that fit, the likeliest first.
std::vector<Pattern> find_fitted_patterns(const Evidence& evidence);

}  // namespace switchback::check
