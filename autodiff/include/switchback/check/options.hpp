// The order of these fields is public, since designated initializers follow it: only append.
#pragma once

#include <cstddef>
#include <cstdint>

namespace switchback {

struct CheckOptions {
  /// How many random points around x to check, besides x itself.
  std::size_t random_points = 0;
  /// How far each element of such a point may move, relative to its size (to 1, if it is 0).
  double spread = 0.5;
  std::uint64_t seed = 0;
};

}  // namespace switchback
