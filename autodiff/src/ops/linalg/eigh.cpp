#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/linalg.hpp>
#include <switchback/ops/matmul.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>

#include "kernels/linalg/kernels.hpp"
#include "ops/internal.hpp"
#include "ops/linalg/spectrum.hpp"

namespace switchback {

namespace ops {
extern const Op eigenvalues;
extern const Op eigenvectors;
extern const Op undefined_slope;
}  // namespace ops

namespace {

using detail::Backward;
using detail::transposed;

Tensor values_of(const Tensor& A, const Tensor& packed) {
  return detail::unpack(ops::eigenvalues, A, packed, 0, {A.shape(-1)});
}

/// A row with NaN for each repeated eigenvalue and 1 for the others.
Tensor nan_if_repeated(const Tensor& values) {
  const Tensor count = sum(cast(detail::ties(values), values.dtype()), -2, keep_dims);
  return where(count > 1, detail::number(values.dtype(), detail::undefined), 1);
}

/// The same `x`, with its slope multiplied by `factors`.
Tensor with_slope(const Op& op, const Tensor& x, const Tensor& factors) {
  return detail::record(op, x.dtype(), x.shape(), {x, factors});
}

/// The eigenvector of a repeated eigenvalue has no derivative, so `guard` makes it NaN.
Tensor vectors_of(const Tensor& A, const Tensor& packed, const Op& guard) {
  const std::size_t n = A.shape(-1);
  const Tensor V = detail::unpack(ops::eigenvectors, A, packed, n, {n, n});
  return A.size() == 0 ? V : with_slope(guard, V, nan_if_repeated(values_of(A, packed)));
}

/// dA = V diag(g) V'
std::optional<Tensor> pull_back_values(const Backward& at, std::size_t /*operand*/) {
  if (at.result.size() == 0) {
    return std::nullopt;
  }
  const Tensor V = vectors_of(at.operands[0], at.operands[1], ops::undefined_slope);
  const Tensor g = detail::shared_among_ties(at.adjoint, at.result);
  return matmul(V * expand_dims(g, -2), transposed(V));
}

/// dA = V M V', where M = (K - K') / (2 gaps) and K = V' G. Ties are left to the guard.
std::optional<Tensor> pull_back_vectors(const Backward& at, std::size_t /*operand*/) {
  if (at.result.size() == 0) {
    return std::nullopt;
  }
  const Tensor V = vectors_of(at.operands[0], at.operands[1], ops::undefined_slope);
  const Tensor values = values_of(at.operands[0], at.operands[1]);
  const Tensor K = matmul(transposed(V), at.adjoint);
  const Tensor is_tied = detail::ties(values);
  const Tensor M = (K - transposed(K)) * !is_tied / where(is_tied, 1, 2 * detail::gaps(values));
  return matmul(matmul(V, M), transposed(V));
}

/// Not `chain`: an adjoint of zero must not hide the NaN, at this order or the next.
std::optional<Tensor> pull_back_guard(const Backward& at, std::size_t /*operand*/) {
  return with_slope(ops::undefined_slope, at.adjoint, at.operands[1]) * at.operands[1];
}

}  // namespace

namespace ops {
using namespace detail;

constexpr Op eigh = matrix_op("eigh", 1, find_eigh);
constexpr Op eigenvalues = matrix_op("eigenvalues", 2, find_unpack, pull_back_values);
constexpr Op eigenvectors = matrix_op("eigenvectors", 2, find_unpack, pull_back_vectors);
constexpr Op undefined_slope =
    matrix_op("undefined_slope", 2, find_matrix_copy, pull_back_guard, Flow::elementwise);
/// As a pole, it spares the eigenvectors that are not selected.
constexpr Op undefined_slope_if_used =
    matrix_op("undefined_slope_if_used", 2, find_matrix_copy, pull_back_guard, Flow::pole);

const Registration registration{&eigh, &eigenvalues, &eigenvectors, &undefined_slope,
                                &undefined_slope_if_used};

}  // namespace ops

namespace {

Tensor decompose_symmetric(std::string_view operation, const Tensor& A, bool needs_vectors) {
  const std::size_t n = A.shape(-1);
  Tensor packed = detail::decompose(operation, ops::eigh, A, needs_vectors ? n + n * n : n);
  require_symmetric(operation, A, detail::SymmetryScale::largest);
  return packed;
}

}  // namespace

Eigensystem eigh(Tensor A) {
  A = detail::as_square("eigh", std::move(A), detail::max_spectral_elements);
  const Tensor packed = decompose_symmetric("eigh", A, true);
  return {values_of(A, packed), vectors_of(A, packed, ops::undefined_slope_if_used)};
}

Tensor eigvalsh(Tensor A) {
  A = detail::as_square("eigvalsh", std::move(A), detail::max_spectral_elements);
  const bool is_differentiated = detail::node_of(A).level != 0;
  return values_of(A, decompose_symmetric("eigvalsh", A, is_differentiated));
}

}  // namespace switchback
