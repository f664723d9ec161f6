// The reductions that have kernels. The others are written in terms of these.
#pragma once

#include <cstdint>
#include <switchback/engine/basic_ops.hpp>
#include <switchback/ops/reduction.hpp>

namespace switchback {

namespace ops {
extern const Op amax;
/// The sum of the elements that are less than 1. No gradient flows through it.
extern const Op sum_below_one;
}  // namespace ops

namespace detail {

/// One bit for each axis.
using AxisSet = std::uint64_t;

constexpr bool contains(AxisSet axes, std::size_t axis) {
  return (axes >> axis & 1U) != 0;
}

Shape reduced_shape(const Shape& shape, AxisSet axes, Dims dims);

/// Reduces `x`, which is not bool, with ops::sum or one of the above.
Tensor fold(const Op& op, Tensor x, AxisSet axes, Dims dims);

}  // namespace detail

}  // namespace switchback
