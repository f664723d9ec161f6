#include "engine/view.hpp"

namespace switchback::detail {

Strides dense_strides(const Shape& shape, std::size_t lane_axis) {
  Strides strides = Strides::repeat(shape.size(), 1);
  auto stride = static_cast<std::ptrdiff_t>(lane_axis == none ? 1 : shape[lane_axis]);
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (axis != lane_axis) {
      strides[axis] = stride;
      stride *= static_cast<std::ptrdiff_t>(shape[axis]);
    }
  }
  return strides;
}

bool is_row_major(const View& view) {
  const Strides dense = dense_strides(view.shape);
  for (std::size_t axis = 0; axis < dense.size(); ++axis) {
    if (view.shape[axis] != 1 && view.strides[axis] != dense[axis]) {
      return false;
    }
  }
  return true;
}

std::size_t lane_axis_of(const View& view) {
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (view.shape[axis] != 1 && view.strides[axis] == 1) {
      return axis;
    }
  }
  return none;
}

View without_repeats(View view, std::size_t kept_axis) {
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (view.strides[axis] == 0 && axis != kept_axis) {
      view.shape[axis] = 1;
    }
  }
  return view;
}

View in_result_shape(const View& operand, std::size_t k, const Dimensions& loops, Shape shape) {
  Strides strides = Strides::repeat(shape.size(), 0);
  for (const Dimension& loop : loops) {
    strides[loop.axis[0]] = operand.stride(loop.axis[k + 1]);
  }
  return {operand.address, operand.dtype, std::move(shape), std::move(strides)};
}

View tile_of(View view, std::size_t axis, std::size_t rows, std::int64_t step) {
  view.shape[axis] = rows;
  view.address.advance = view.stride_bytes(axis) * step;
  return view;
}

}  // namespace switchback::detail
