// Linear algebra. A matrix is the last two axes of a tensor, and any axes before them are a batch.
// Integers give float64. A function that throws DomainError computes its matrix at once.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <switchback/tape/tensor.hpp>
#include <utility>
#include <vector>

namespace switchback {

/// NumPy's dot: `matmul`, or `*` if either side is a single number.
Tensor dot(Tensor a, Tensor b);

/// The matrix a[i] b[j] of two vectors, or of two batches of vectors.
Tensor outer(Tensor a, Tensor b);

/// The sum of the diagonal.
Tensor trace(Tensor matrix);

/// Sums of products in NumPy's notation, such as "ij,jk->ik" or "...ii".
Tensor einsum(std::string_view subscripts, const std::vector<Tensor>& operands);

template <std::convertible_to<Tensor>... Ts>
Tensor einsum(std::string_view subscripts, Ts&&... operands) {
  return einsum(subscripts, std::vector<Tensor>{Tensor(std::forward<Ts>(operands))...});
}

/// The lower triangular L with L L' = (A + A') / 2. Throws DomainError unless A is finite, nearly
/// symmetric and positive definite.
Tensor cholesky(Tensor A);

/// The x with A x = b, where b is one vector or has matrices. Throws DomainError if A is singular
/// or not finite.
Tensor solve(Tensor A, Tensor b);

enum class Triangle : std::uint8_t { lower, upper };

/// The same for one triangle of A; the rest is not read. Throws DomainError if the diagonal holds
/// a zero.
Tensor solve_triangular(Tensor A, Tensor b, Triangle triangle);

/// The inverse. Throws DomainError if A is singular or not finite.
Tensor inv(Tensor A);

/// The determinant. Its first and second derivatives hold at singular matrices too.
Tensor det(Tensor A);

/// log(det(A)) without overflow: -inf where the determinant is 0, and NaN where it is negative.
Tensor logdet(Tensor A);

/// A determinant as sign * exp(log_abs).
struct SignedLog {
  Tensor sign;
  Tensor log_abs;
};

SignedLog slogdet(Tensor A);

struct Eigensystem {
  Tensor values;   ///< in ascending order
  Tensor vectors;  ///< in the columns, of unit length
};

/// The eigenvalues and eigenvectors of (A + A') / 2. Throws DomainError unless A is finite and
/// nearly symmetric. A derivative that needs an eigenvector of a repeated eigenvalue is NaN.
Eigensystem eigh(Tensor A);

/// The eigenvalues alone.
Tensor eigvalsh(Tensor A);

/// In descending order. Throws DomainError unless A is finite.
Tensor singular_values(Tensor A);

}  // namespace switchback
