// For kernels that run along one axis of whole row-major arrays.
#pragma once

#include <algorithm>
#include <switchback/shape.hpp>

#include "kernels/kernel.hpp"

namespace switchback::detail {

/// Sees an array as (rows, depth, width), where `depth` is the extent of `axis`.
inline Geometry lines_along(const Shape& shape, std::size_t axis, std::int64_t parameter = 0) {
  Geometry geometry{.depth = shape[axis], .parameter = parameter};
  for (std::size_t other = 0; other < shape.size(); ++other) {
    geometry.rows *= other < axis ? shape[other] : 1;
    geometry.width *= other > axis ? shape[other] : 1;
  }
  return geometry;
}

/// One running number for each of this many lines stays in the first-level cache.
inline constexpr std::size_t wide_bundle = 1024;

/// One line's elements.
struct Line {
  std::size_t number;  ///< its row-major position among the lines
  std::size_t first;
  std::size_t stride;
  std::size_t length;

  /// The position of element `i` in the array.
  std::size_t operator[](std::size_t i) const { return first + i * stride; }
};

/// Calls `visit(line, count)` for each bundle of up to `MaxCount` adjacent lines, with the first of
/// them. Going along them together reads memory in order.
template <std::size_t MaxCount, class Visitor>
void for_each_bundle(const Geometry& geometry, Visitor visit) {
  const std::size_t width = geometry.width;
  const std::size_t length = geometry.depth;
  for (std::size_t row = 0; row < geometry.rows; ++row) {
    for (std::size_t column = 0; column < width; column += MaxCount) {
      visit(Line{row * width + column, row * length * width + column, width, length},
            MaxCount == 1 ? 1 : std::min(MaxCount, width - column));
    }
  }
}

template <class Visitor>
void for_each_line(const Geometry& geometry, Visitor visit) {
  for_each_bundle<1>(geometry, [&](const Line& line, std::size_t /*count*/) { visit(line); });
}

}  // namespace switchback::detail
