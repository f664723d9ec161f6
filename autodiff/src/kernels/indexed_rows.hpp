// Kernels that move the rows which indices name.
#pragma once

#include "kernels/kernel.hpp"

namespace switchback::detail {

/// result[r] = table[indices[r]], for `rows` contiguous rows of `width` elements. The table has
/// `depth` rows, and a negative index counts from its end.
Kernel find_gather(DType dtype, const Geometry& geometry);

/// result[indices[r]] += values[r], the adjoint of a gather.
Kernel find_scatter(DType dtype, const Geometry& geometry);

/// result[indices[r]] += chain(adjoints[r], values[r]), with one adjoint for each row.
Kernel find_scatter_of_chains(DType dtype, const Geometry& geometry);

}  // namespace switchback::detail
