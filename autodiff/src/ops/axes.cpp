#include "ops/axes.hpp"

#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>

#include "ops/internal.hpp"

namespace switchback::detail {

AxisSet resolve_axes(std::string_view operation, const Axes& axes, const Shape& shape) {
  if (!axes.listed()) {
    return shape.empty() ? 0 : ~AxisSet{0} >> (max_rank - shape.size());
  }
  AxisSet set = 0;
  for (const std::int64_t given : *axes.listed()) {
    const std::size_t axis = resolve_axis(operation, given, shape, shape.size());
    if (contains(set, axis)) {
      throw Error(fmt::format("{}: axis {} of the shape {} is listed twice. List each axis once.",
                              operation, axis, to_string(shape)));
    }
    set |= AxisSet{1} << axis;
  }
  return set;
}

Shape group_shape(const Shape& shape, AxisSet axes) {
  return reduced_shape(shape, ~axes, Dims::keep);
}

Tensor as_numeric(Tensor x) {
  const DType dtype = std::max(x.dtype(), DType::int64);
  return cast(std::move(x), dtype);
}

Tensor as_floating(Tensor x) {
  const DType dtype = is_floating(x.dtype()) ? x.dtype() : DType::float64;
  return cast(std::move(x), dtype);
}

std::size_t resolve_count(std::string_view operation, std::string_view name, Integer count) {
  if (count.value < 0) {
    throw Error(fmt::format("{}: {} is {}, but must be 0 or more.", operation, name, count.value));
  }
  return static_cast<std::size_t>(count.value);
}

}  // namespace switchback::detail
