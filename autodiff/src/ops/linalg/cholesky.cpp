// From A = L L' comes dA = dL L' + L dL'. Solving that for dL is the tangent, whose transpose is
// the adjoint. The derivatives of each need only the other and a product.
#include <fmt/format.h>

#include <cmath>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/diagonal.hpp>
#include <switchback/ops/linalg.hpp>

#include "kernels/linalg/kernels.hpp"
#include "ops/linalg/matrix_op.hpp"

namespace switchback {

namespace ops {
extern const Op cholesky_tangent;
extern const Op cholesky_adjoint;
extern const Op lower_product;
}  // namespace ops

namespace {

using detail::Backward;

Tensor combine(const Op& op, const Tensor& a, const Tensor& b) {
  return detail::record(op, a.dtype(), a.shape(), {a, b});
}

std::optional<Tensor> pull_back_factor(const Backward& at, std::size_t /*operand*/) {
  return combine(ops::cholesky_adjoint, at.result, at.adjoint);
}

std::optional<Tensor> pull_back_tangent(const Backward& at, std::size_t k) {
  const Tensor S = combine(ops::cholesky_adjoint, at.operands[0], at.adjoint);
  return k == 1 ? S : -2 * combine(ops::lower_product, S, at.result);
}

std::optional<Tensor> pull_back_adjoint(const Backward& at, std::size_t k) {
  const Tensor X = combine(ops::cholesky_tangent, at.operands[0], at.adjoint);
  return k == 1 ? X : -2 * combine(ops::lower_product, at.result, X);
}

std::optional<Tensor> pull_back_lower_product(const Backward& at, std::size_t k) {
  const Tensor G = tril(at.adjoint);
  if (k == 0) {
    return matrix_product(G, detail::transposed(at.operands[1]), detail::AdjointSide::left);
  }
  return combine(ops::lower_product, detail::transposed(at.operands[0]), G);
}

/// The kernel leaves NaN on the diagonal from where it could not go on.
void require_complete(const Tensor& L, const Tensor& A) {
  const std::size_t n = L.shape(-1);
  detail::inspect("cholesky", L, [&](auto all) {
    for (std::size_t row = 0; row * n < all.size(); ++row) {
      if (std::isnan(all[row * n + row % n])) {
        require_symmetric("cholesky", A, detail::SymmetryScale::diagonal);
        throw DomainError(fmt::format(
            "cholesky: {0} is not positive definite, as its first {1} by {1} block shows. If "
            "rounding is the cause, add a small multiple of the identity.",
            detail::name_of_matrix(L, row / n), row % n + 1));
      }
    }
  });
}

}  // namespace

namespace ops {
using namespace detail;

/// These three wake no threads of the BLAS.
constexpr unsigned panel_cost = 64;

constexpr Op cholesky =
    with_cost(panel_cost, matrix_op("cholesky", 1, find_cholesky, pull_back_factor));
constexpr Op cholesky_tangent = with_cost(
    panel_cost, matrix_op("cholesky_tangent", 2, find_cholesky_tangent, pull_back_tangent));
constexpr Op cholesky_adjoint = with_cost(
    panel_cost, matrix_op("cholesky_adjoint", 2, find_cholesky_adjoint, pull_back_adjoint));
constexpr Op lower_product =
    matrix_op("lower_product", 2, find_lower_product, pull_back_lower_product);

const Registration registration{&cholesky, &cholesky_tangent, &cholesky_adjoint, &lower_product};

}  // namespace ops

Tensor cholesky(Tensor A) {
  A = detail::as_square("cholesky", std::move(A));
  Tensor L = detail::computed(detail::record(ops::cholesky, A.dtype(), A.shape(), {A}));
  require_complete(L, A);
  return L;
}

}  // namespace switchback
