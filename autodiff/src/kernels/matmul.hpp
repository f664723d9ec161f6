// Matrix products. In a Geometry each loop belongs to two of the three arrays.
#pragma once

#include <cmath>

#include "kernels/kernel.hpp"

namespace switchback::detail {

/// For products that are small or skinny, which are read where they lie.
/// With a result lane stride of 0, `width` is the summed loop and is contiguous in both operands.
/// Otherwise `depth` is summed, and `width` is contiguous in the result and in one operand.
Kernel find_matmul(DType dtype, const Geometry& geometry);

/// As the `parameter` of a large product, it has the result change sign.
inline constexpr std::int64_t negated_product = -1;

/// For products that are large in every direction; it has threads of its own. `rows` are those of
/// the first operand, `depth` is summed, and `width` is contiguous in the result.
Kernel find_large_matmul(DType dtype, const Geometry& geometry);

/// The sum of `count` products under the chain rule's convention for zeros. This is the slow way
/// for an element that came out as NaN.
template <class T>
T sum_of_chains(const T* adjoint, std::ptrdiff_t adjoint_stride, const T* slope,
                std::ptrdiff_t slope_stride, std::size_t count) {
  T total = 0;
  for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count) && !std::isnan(total); ++i) {
    const T g = adjoint[i * adjoint_stride];
    const T s = slope[i * slope_stride];
    if (g != 0 && (s != 0 || std::isnan(g))) {
      total += g * s;
    }
  }
  return total;
}

/// One element of a product whose summed loop is `depth`, by `sum_of_chains`.
template <class T>
T guarded_element(const Geometry& geometry, const Pointers& pointers, std::size_t row,
                  std::size_t lane) {
  const auto start = [&](std::size_t array) {
    return row_of<T>(geometry, pointers, array, row) +
           static_cast<std::ptrdiff_t>(lane) * geometry.lane_stride[array];
  };
  const std::size_t adjoint = geometry.adjoint;
  const std::size_t slope = 3 - adjoint;
  return sum_of_chains(start(adjoint), geometry.depth_stride[adjoint], start(slope),
                       geometry.depth_stride[slope], geometry.depth);
}

}  // namespace switchback::detail
