#pragma once

#include <switchback/tape/tensor.hpp>

#include "vectors.hpp"

namespace switchback::detail {

/// For a symmetric matrix H, stored row by row, the units d that bring the largest entry in each
/// row of d_i H_ij d_j near 1. That keeps the signs of the eigenvalues, and frees their sizes from
/// the units of x and f. A row of zeros takes the unit of the flattest other.
Vector balancing_units(View matrix, std::size_t size);

/// d_i (H_ij + H_ji) d_j / 2
Tensor balanced(View matrix, View units);

}  // namespace switchback::detail
