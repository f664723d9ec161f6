// What the operations on whole matrices share: their description, and checks of their operands.
#pragma once

#include <limits>
#include <span>
#include <string>

#include "engine/blas_threads.hpp"
#include "ops/matmul.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {

inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

double epsilon_of(DType dtype);

/// The first operand has matrices, and every array has the same batch.
Geometry describe_batch(const PerArray<Shape>& shapes, const Attributes& attributes);

constexpr Op matrix_op(std::string_view name, std::size_t arity, KernelFinder find_kernel,
                       Pullback pullback = nullptr, Flow flow = Flow::mixes) {
  return {.name = name,
          .kind = OpKind::whole,
          .arity = arity,
          .flow = flow,
          .cost = blas_cost,
          .find_kernel = find_kernel,
          .pullback = pullback,
          .describe = describe_batch};
}

constexpr Op with_cost(unsigned cost, Op op) {
  op.cost = cost;
  return op;
}

/// The batch of `matrices`, followed by `extents`.
Shape with_batch_of(const Tensor& matrices, const Shape& extents);

/// One number for each matrix, in a shape that broadcasts against the matrices.
Tensor per_matrix(Tensor numbers);

/// BLAS and LAPACK count in 32 bits.
inline constexpr std::size_t max_matrix_elements = std::numeric_limits<std::int32_t>::max();

/// `x` in a floating type. Throws unless it has matrices of at most `limit` elements.
Tensor as_matrices(std::string_view operation, Tensor x, std::size_t limit = max_matrix_elements);

/// The same, and the matrices must be square.
Tensor as_square(std::string_view operation, Tensor x, std::size_t limit = max_matrix_elements);

/// Computes the floating `x`, even if a gradient flows through it, and calls `read` with a span of
/// its elements.
template <class Reader>
void inspect(std::string_view operation, const Tensor& x, Reader read) {
  require_own_thread(node_of(x), operation);
  const Tensor value = constant_copy(x);
  if (value.dtype() == DType::float32) {
    read(value.elements<float>());
  } else {
    read(value.elements<double>());
  }
}

/// Computes a factorization, before its matrix is inspected. Then one plan holds both, and the
/// loops that make the matrix leave the threads to the BLAS.
Tensor computed(Tensor factors);

/// "the matrix", or "the matrix at (1, 0) in the batch".
std::string name_of_matrix(const Tensor& matrices, std::size_t index);

/// Throws DomainError if an element is NaN or infinite.
void require_finite(std::string_view operation, const Tensor& matrices);

/// What a difference between A(i, j) and A(j, i) is measured against.
enum class SymmetryScale : std::uint8_t {
  diagonal,  ///< sqrt(A(i, i) A(j, j)), which bounds both in a positive definite matrix
  largest,   ///< the largest element
};

/// Throws DomainError unless the matrices are finite and nearly symmetric.
void require_symmetric(std::string_view operation, const Tensor& matrices, SymmetryScale scale);

}  // namespace switchback::detail
