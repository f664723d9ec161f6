// Diagonals and triangles of the matrices in the last two axes. A positive offset names a diagonal
// above the main one.
#pragma once

#include <switchback/ops/integers.hpp>
#include <switchback/tape/tensor.hpp>

namespace switchback {

/// The diagonal of each matrix: (..., m, n) to (..., k).
Tensor diagonal(Tensor x, Integer offset = 0);

/// A square matrix for each vector, which becomes its diagonal: (..., n) to (..., n, n).
Tensor diag_embed(Tensor x, Integer offset = 0);

/// As in NumPy: `diag_embed` of one vector, or `diagonal` of one matrix. Use those for batches.
Tensor diag(Tensor x, Integer offset = 0);

/// Zeros above the diagonal.
Tensor tril(Tensor x, Integer offset = 0);

/// Zeros below the diagonal.
Tensor triu(Tensor x, Integer offset = 0);

}  // namespace switchback
