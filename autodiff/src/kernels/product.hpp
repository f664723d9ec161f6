// Products along lines, and their derivatives of any order, without a division.
//
// With k directions v_j, which the geometry's parameter counts, each factor is x + sum of e_j v_j,
// where e_j^2 = 0. A product's coefficient of e_1 ... e_k is its derivative along all of them.
#pragma once

#include "kernels/kernel.hpp"

namespace switchback::detail {

/// Whether each line gives one product, or that of each of its beginnings.
enum class ProductKind : bool { total, running };

/// (x, directions): the derivative along the directions. With none, it is the product itself.
Kernel find_product(ProductKind kind, DType dtype, const Geometry& geometry);

/// (x, directions, adjoint): what `adjoint` of that result contributes to the adjoint of x.
Kernel find_product_adjoint(ProductKind kind, DType dtype, const Geometry& geometry);

}  // namespace switchback::detail
