// Strided windows on memory that a plan will have.
#pragma once

#include "engine/dimensions.hpp"
#include "engine/plan.hpp"

namespace switchback::detail {

/// In elements, one for each axis.
using Strides = SmallVector<std::ptrdiff_t>;

struct View {
  Address address;
  DType dtype = DType::float64;
  Shape shape = {};
  Strides strides = {};

  [[nodiscard]] std::ptrdiff_t stride(std::size_t axis) const {
    return axis == none ? 0 : strides[axis];
  }

  [[nodiscard]] std::ptrdiff_t stride_bytes(std::size_t axis) const {
    return stride(axis) * static_cast<std::ptrdiff_t>(element_bytes(dtype));
  }

  friend bool operator==(const View&, const View&) = default;
};

/// Dense strides with `lane_axis` innermost and the other axes in row-major order.
Strides dense_strides(const Shape& shape, std::size_t lane_axis = none);

bool is_row_major(const View& view);

/// An axis along which the elements are adjacent, if there is one.
std::size_t lane_axis_of(const View& view);

/// The view with its repeated axes cut to extent 1, except for `kept_axis`.
View without_repeats(View view, std::size_t kept_axis);

/// Operand `k` of an instruction with these `loops`, seen in the shape of the result.
View in_result_shape(const View& operand, std::size_t k, const Dimensions& loops, Shape shape);

/// The present tile: `rows` rows of `axis`, which move on by `step` for each row of the loop.
View tile_of(View view, std::size_t axis, std::size_t rows, std::int64_t step = 1);

}  // namespace switchback::detail
