// What a block of Params may be during a search. Derivatives do not look at it.
#pragma once

#include <cstdint>
#include <limits>

namespace switchback {

struct Constraint {
  enum class Kind : std::uint8_t { none, bounds, simplex, ordered, positive_definite, fixed };

  Kind kind = Kind::none;
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();

  friend bool operator==(const Constraint&, const Constraint&) = default;
};

/// Each element lies strictly between the two, either of which may be infinite.
Constraint interval(double lower, double upper);
Constraint lower_bound(double lower);
Constraint upper_bound(double upper);
inline constexpr Constraint positive{Constraint::Kind::bounds, 0};

/// Along the last axis, the elements are positive and sum to 1.
inline constexpr Constraint simplex{Constraint::Kind::simplex};
/// Along the last axis, the elements never decrease.
inline constexpr Constraint ordered{Constraint::Kind::ordered};
/// The last two axes hold a symmetric positive definite matrix.
inline constexpr Constraint positive_definite{Constraint::Kind::positive_definite};
/// The block keeps its starting value.
inline constexpr Constraint fixed{Constraint::Kind::fixed};

}  // namespace switchback
