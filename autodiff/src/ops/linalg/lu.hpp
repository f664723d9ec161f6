// The LU factors have no derivative. An operation takes them beside their matrix, computes from the
// factors, and gives its derivative to the matrix. So one factorization serves every order.
#pragma once

#include <switchback/tape/tensor.hpp>

namespace switchback::detail {

Tensor lu(const Tensor& A);

/// inv(A)', with no check that it exists.
Tensor inverse_transposed(const Tensor& A, const Tensor& factors);

}  // namespace switchback::detail
