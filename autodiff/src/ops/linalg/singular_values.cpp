// A = U diag(s) V', with as many vectors as singular values.
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/creation.hpp>
#include <switchback/ops/linalg.hpp>
#include <switchback/ops/matmul.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>

#include "kernels/linalg/kernels.hpp"
#include "ops/linalg/spectrum.hpp"

namespace switchback {

namespace ops {
extern const Op singular_values;
extern const Op left_singular_vectors;
extern const Op right_singular_vectors;
}  // namespace ops

namespace {

using detail::Backward;
using detail::transposed;
using detail::undefined;
using detail::unpack;

struct Decomposition {
  Tensor left;
  Tensor values;
  Tensor right;
};

Decomposition decomposition_at(const Backward& at) {
  const Tensor& A = at.operands[0];
  const Tensor& packed = at.operands[1];
  const std::size_t m = A.shape(-2);
  const std::size_t n = A.shape(-1);
  const std::size_t k = std::min(m, n);
  return {unpack(ops::left_singular_vectors, A, packed, k, {m, k}),
          unpack(ops::singular_values, A, packed, 0, {k}),
          transposed(unpack(ops::right_singular_vectors, A, packed, k + m * k, {k, n}))};
}

/// Which values cannot be told from 0. A tiny value of a badly scaled matrix can be exact: then
/// u' A v confirms it, without cancellation.
Tensor lost_values(const Tensor& A, const Decomposition& parts) {
  const auto& [U, s, V] = parts;
  const Tensor confirmed = sum(U * matmul(A, V), -2);
  const Tensor terms = sum(abs(U) * matmul(abs(A), abs(V)), -2);
  const Tensor doubt = abs(confirmed - s) + 8 * detail::epsilon_of(s.dtype()) * terms;
  return s <= squeeze(detail::resolution(s), -1) && s <= 2 * doubt;
}

/// dA = U diag(g) V'. A value of 0 is a kink, like that of abs.
std::optional<Tensor> pull_back_values(const Backward& at, std::size_t /*operand*/) {
  if (at.result.size() == 0) {
    return std::nullopt;
  }
  const Decomposition parts = decomposition_at(at);
  const auto& [U, s, V] = parts;
  const Tensor g =
      where(lost_values(at.operands[0], parts), 0, detail::shared_among_ties(at.adjoint, s));
  return matmul(U * expand_dims(g, -2), transposed(V));
}

/// For the adjoint G of U, with K = U' G: dA = (U M + (G - U K) / s) V', where M(i, j) is
/// (K - K')(i, j) s[j] / (s[j]^2 - s[i]^2). It is NaN if a value is repeated or 0.
Tensor through_left(const Decomposition& parts, const Tensor& G) {
  const auto& [U, s, V] = parts;
  const std::size_t k = s.shape(-1);
  const Tensor row = expand_dims(s, -2);
  const Tensor nonzero = where(row <= detail::resolution(s), undefined, row);
  const Tensor gaps = where(eye(k), 1, where(detail::ties(s), undefined, detail::gaps(s)));
  const Tensor K = matmul(transposed(U), G);
  Tensor part = matmul(U, (K - transposed(K)) / gaps * (nonzero / (row + transposed(row))));
  if (U.shape(-2) > k) {
    part += (G - matmul(U, K)) / nonzero;
  }
  return matmul(part, transposed(V));
}

std::optional<Tensor> pull_back_left(const Backward& at, std::size_t /*operand*/) {
  return through_left(decomposition_at(at), at.adjoint);
}

/// The right vectors of A are the left ones of A'.
std::optional<Tensor> pull_back_right(const Backward& at, std::size_t /*operand*/) {
  const auto [U, s, V] = decomposition_at(at);
  return transposed(through_left({V, s, U}, transposed(at.adjoint)));
}

}  // namespace

namespace ops {
using namespace detail;

constexpr Op svd = matrix_op("svd", 1, find_svd);
constexpr Op singular_values = matrix_op("singular_values", 2, find_unpack, pull_back_values);
constexpr Op left_singular_vectors =
    matrix_op("left_singular_vectors", 2, find_unpack, pull_back_left);
constexpr Op right_singular_vectors =
    matrix_op("right_singular_vectors", 2, find_unpack, pull_back_right);

const Registration registration{&svd, &singular_values, &left_singular_vectors,
                                &right_singular_vectors};

}  // namespace ops

Tensor singular_values(Tensor A) {
  constexpr std::string_view name = "singular_values";
  A = detail::as_matrices(name, std::move(A), detail::max_spectral_elements);
  const std::size_t k = std::min(A.shape(-2), A.shape(-1));
  const bool needs_vectors = detail::node_of(A).level != 0;
  const std::size_t size = needs_vectors ? k * (1 + A.shape(-2) + A.shape(-1)) : k;
  return unpack(ops::singular_values, A, detail::decompose(name, ops::svd, A, size), 0, {k});
}

}  // namespace switchback
