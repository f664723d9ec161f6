// Kernels that move elements.
#pragma once

#include "kernels/kernel.hpp"

namespace switchback::detail {

/// Copies, converts or adds one array into another, with any strides.
Kernel find_transfer(DType to, DType from, const Geometry& geometry);

/// result[i] = first + row + i for `width` elements, where the last pointer is to the row.
Kernel find_iota(DType dtype, const Geometry& geometry);

}  // namespace switchback::detail
