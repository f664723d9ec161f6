// Kernels on batches of row-major matrices. In their Geometry `rows` counts the batch, and a matrix
// of the first operand is `depth` by `width`. None of them throws for the values that it meets.
#pragma once

#include "kernels/kernel.hpp"

namespace switchback::detail {

/// (A): the lower L with L L' = (A + A') / 2. The diagonal is NaN from where there is none, and all
/// along if A is not nearly symmetric.
Kernel find_cholesky(DType dtype, const Geometry& geometry);
/// (L, W): the lower X with X L' + L X' = (W + W') / 2.
Kernel find_cholesky_tangent(DType dtype, const Geometry& geometry);
/// (L, G): the symmetric S with 2 tril(S L) = tril(G).
Kernel find_cholesky_adjoint(DType dtype, const Geometry& geometry);
/// (S, X): tril(S X), for a lower triangular X.
Kernel find_lower_product(DType dtype, const Geometry& geometry);

// The bits of a solve's parameter.
inline constexpr std::int64_t solve_transposed = 1;
inline constexpr std::int64_t solve_upper = 2;

/// (A): L and U with A P = L U, where U has a unit diagonal, and a last row that says which column
/// was swapped with each. The factors are NaN unless A is finite.
Kernel find_lu(DType dtype, const Geometry& geometry);
/// (A, B, lu(A))
Kernel find_solve(DType dtype, const Geometry& geometry);
/// (A, B)
Kernel find_solve_triangular(DType dtype, const Geometry& geometry);

/// (A, lu(A)), all four.
Kernel find_det(DType dtype, const Geometry& geometry);
Kernel find_det_sign(DType dtype, const Geometry& geometry);
Kernel find_log_abs_det(DType dtype, const Geometry& geometry);
Kernel find_cofactors(DType dtype, const Geometry& geometry);
/// (A, W): the derivative of the cofactors along W.
Kernel find_cofactor_tangent(DType dtype, const Geometry& geometry);

/// (A): the eigenvalues of (A + A') / 2 and, if the result has room, the eigenvectors after them.
/// All are NaN if they were not found.
Kernel find_eigh(DType dtype, const Geometry& geometry);
/// (A): s and, if the result has room, U and V' after it, where A = U diag(s) V'. The same goes.
Kernel find_svd(DType dtype, const Geometry& geometry);
/// (A, packed): the elements of `packed` from position `parameter` on.
Kernel find_unpack(DType dtype, const Geometry& geometry);
/// (A, anything): A.
Kernel find_matrix_copy(DType dtype, const Geometry& geometry);

}  // namespace switchback::detail
