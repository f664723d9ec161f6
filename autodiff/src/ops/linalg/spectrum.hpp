// What eigenvalues and singular values share. As with LU, the decomposition is one packed array
// with no derivative, and each part of it is an operation on the matrix and that array.
#pragma once

#include "ops/linalg/matrix_op.hpp"

namespace switchback::detail {

/// So that the size of LAPACK's workspace fits in 32 bits.
inline constexpr std::size_t max_spectral_elements = 500'000'000;

/// `size` elements for each matrix of `A`, computed at once. Throws DomainError if `A` is not
/// finite or LAPACK did not converge.
Tensor decompose(std::string_view operation, const Op& op, const Tensor& A, std::size_t size);

/// The part of `packed` that starts at `offset` and has these `extents`.
Tensor unpack(const Op& op, const Tensor& A, const Tensor& packed, std::size_t offset,
              const Shape& extents);

/// The matrix of values[j] - values[i].
Tensor gaps(const Tensor& values);

/// The rounding error of the values, in a shape that broadcasts against their gaps.
Tensor resolution(const Tensor& values);

/// The bool matrix of which values cannot be told apart.
Tensor ties(const Tensor& values);

/// Gives repeated values equal shares of their adjoint. Then the gradient does not depend on which
/// vectors LAPACK chose for them.
Tensor shared_among_ties(const Tensor& adjoint, const Tensor& values);

}  // namespace switchback::detail
