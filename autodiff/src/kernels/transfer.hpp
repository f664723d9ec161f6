// Kernels that move elements.
#pragma once

#include "kernels/kernel.hpp"

namespace switchback::detail {

/// Copies, converts or adds one array into another, with any strides.
Kernel find_transfer(DType to, DType from, const Geometry& geometry);

/// result[r] = table[indices[r]], for `rows` contiguous rows of `width` elements. The table has
/// `depth` rows, and a negative index counts from its end.
Kernel find_gather(DType dtype, const Geometry& geometry);

/// result[indices[r]] += values[r], the adjoint of a gather.
Kernel find_scatter(DType dtype, const Geometry& geometry);

/// result[i] = first + row + i for `width` elements, where the last pointer is to the row.
Kernel find_iota(DType dtype, const Geometry& geometry);

}  // namespace switchback::detail
