// The one calling convention of all kernels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <switchback/dtype.hpp>

namespace switchback::detail {

inline constexpr std::size_t max_operands = 3;
inline constexpr std::size_t cache_line = 64;

/// One value for the result, at index 0, and one for each operand after it.
template <class T>
using PerArray = std::array<T, 1 + max_operands>;

/// The loops of one kernel call, with strides in elements. SIMD lanes run along `width`.
/// A stride of 0 repeats an operand, or reduces into the result.
struct Geometry {
  std::size_t width = 1;
  std::size_t rows = 1;
  std::size_t depth = 1;
  PerArray<std::ptrdiff_t> lane_stride{};
  PerArray<std::ptrdiff_t> row_stride{};
  PerArray<std::ptrdiff_t> depth_stride{};
  /// Whether to combine with what the result holds, instead of overwriting it.
  bool accumulate = false;
  /// Which array of a matrix product is an adjoint, whose zeros win over inf and NaN; 0 for none.
  std::uint8_t adjoint = 0;
  /// How many bytes a kernel that `fetches` is to bring into the cache, from its last pointer on.
  std::uint32_t fetched_bytes = 0;
  /// A setting of a kernel that works on whole arrays.
  std::int64_t parameter = 0;
};

using Pointers = PerArray<void*>;
using Kernel = void (*)(const Geometry&, const Pointers&);

/// Picks the kernel for this processor, element type and pattern of strides. It runs once, when a
/// plan is made.
using KernelFinder = Kernel (*)(DType, const Geometry&);

/// The start of row `row` of array `index`.
template <class T>
T* row_of(const Geometry& geometry, const Pointers& pointers, std::size_t index, std::size_t row) {
  return static_cast<T*>(pointers[index]) +
         static_cast<std::ptrdiff_t>(row) * geometry.row_stride[index];
}

}  // namespace switchback::detail
