#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <switchback/small_vector.hpp>

namespace switchback {

/// The extent of each axis. A single number has the empty shape.
using Shape = SmallVector<std::size_t>;

inline constexpr std::size_t max_rank = 64;

/// The product of the extents. Throws past 2^56 elements or `max_rank` axes.
std::size_t element_count(const Shape& shape);

/// The shape of an elementwise result by NumPy's rule, if the two shapes fit together.
std::optional<Shape> broadcast_shapes(const Shape& left, const Shape& right);

/// As in "(4, 2)".
std::string to_string(const Shape& shape);

/// The index, along each axis, of the element at a row-major `position`.
Shape element_index(const Shape& shape, std::size_t position);

}  // namespace switchback
