#pragma once

#include <cmath>
#include <switchback/optim/archive.hpp>

#include "vectors.hpp"

namespace switchback::detail {

/// A point with its value and gradient.
struct Sample {
  explicit Sample(Vector point) : x(std::move(point)), gradient(make_vector(x.size())) {}

  [[nodiscard]] bool finite() const {
    return std::isfinite(value) && std::isfinite(largest_gradient);
  }

  /// What vanishes at a minimum: the gradient, unless there are walls.
  [[nodiscard]] View slopes() const { return walled_gradient.empty() ? gradient : walled_gradient; }

  void state(Archive archive);

  Vector x;
  Vector gradient;  ///< of the smooth part: with no bounds and no L1 penalty
  Vector walled_gradient;
  double value = 0;
  double largest_gradient = 0;  ///< of the slopes
  bool unbounded = false;       ///< x overflowed, or the value is -inf
};

}  // namespace switchback::detail
