// The BLAS and LAPACK routines that the linear algebra stands on, for float and double.
// LAPACK is column-major, so it sees the transpose of each of our matrices.
#pragma once

#include "kernels/linalg/batch.hpp"

namespace switchback::detail {

enum class Read : bool { plain, transposed };

/// How a triangular solve uses its matrix.
struct TriangularSystem {
  bool is_upper = false;
  Read read = Read::plain;
  bool has_unit_diagonal = false;
};

/// The result is `rows` by `columns`, and each element sums `depth` products.
struct ProductSize {
  std::size_t rows;
  std::size_t columns;
  std::size_t depth;
};

template <class T>
struct Lapack {
  /// C += scale A B
  static void add_product(Block<T> C, T scale, Block<const T> A, Read read_a, Block<const T> B,
                          Read read_b, ProductSize size);

  /// Replaces B, which is `rows` by `columns`, with the solution.
  static void solve_triangular(Block<const T> A, TriangularSystem system, Block<T> B,
                               std::size_t rows, std::size_t columns);

  /// Replaces the upper triangle with L'. Returns how many pivots were positive.
  static std::size_t cholesky(Block<T> matrix, std::size_t n);

  /// Replaces A with L and U, where A P = L U. Column i was swapped with column `swaps[i]`.
  static void lu(T* matrix, std::span<T> swaps);

  // The last two destroy the matrix, need it finite, and say whether they converged.

  /// Reads the lower triangle. With `wants_vectors`, leaves the eigenvectors in the rows.
  static bool eigh(T* matrix, std::span<T> values, bool wants_vectors);

  /// A = U diag(values) V', with as many vectors as values. U and V' may both be null.
  static bool svd(T* matrix, std::size_t rows, std::size_t columns, T* values, T* left,
                  T* right_transposed);
};

}  // namespace switchback::detail
