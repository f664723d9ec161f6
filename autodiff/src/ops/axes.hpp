// What operations over axes do with their arguments first.
#pragma once

#include <string_view>

#include "ops/fold.hpp"

namespace switchback::detail {

AxisSet resolve_axes(std::string_view operation, const Axes& axes, const Shape& shape);

/// The shape of the elements that make one result of a reduction.
Shape group_shape(const Shape& shape, AxisSet axes);

/// Turns bool into int64.
Tensor as_numeric(Tensor x);

/// Turns bool and int64 into float64.
Tensor as_floating(Tensor x);

/// Throws if `count`, which the message calls `name`, is negative.
std::size_t resolve_count(std::string_view operation, std::string_view name, Integer count);

}  // namespace switchback::detail
