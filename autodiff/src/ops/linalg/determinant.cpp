#include <cmath>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/linalg.hpp>
#include <switchback/ops/matmul.hpp>
#include <switchback/ops/power.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/selection.hpp>

#include "kernels/linalg/kernels.hpp"
#include "ops/internal.hpp"
#include "ops/linalg/lu.hpp"
#include "ops/linalg/matrix_op.hpp"

namespace switchback {

namespace ops {
extern const Op det;
extern const Op cofactors;
extern const Op cofactor_tangent;
}  // namespace ops

namespace {

using detail::Backward;
using detail::per_matrix;
using detail::transposed;
using detail::undefined;

Tensor number_for_each(const Op& op, const Tensor& A, const Tensor& factors) {
  return detail::record(op, A.dtype(), detail::batch_of(A.shape()), {A, factors});
}

/// `other` is the factors for the cofactors, and the direction for their tangent.
Tensor matrix_for_each(const Op& op, const Tensor& A, const Tensor& other) {
  return detail::record(op, A.dtype(), A.shape(), {A, other});
}

std::optional<Tensor> pull_back_log(const Backward& at, std::size_t /*operand*/) {
  return chain(per_matrix(at.adjoint), detail::inverse_transposed(at.operands[0], at.operands[1]));
}

std::optional<Tensor> pull_back_det(const Backward& at, std::size_t /*operand*/) {
  return chain(per_matrix(at.adjoint),
               matrix_for_each(ops::cofactors, at.operands[0], at.operands[1]));
}

/// The Hessian is symmetric, so the tangent is also the adjoint.
std::optional<Tensor> pull_back_cofactors(const Backward& at, std::size_t /*operand*/) {
  return matrix_for_each(ops::cofactor_tangent, at.operands[0], at.adjoint);
}

/// The gradient of det(A) (<Y, W> <Y, G> - <Y W' Y, G>), where Y = inv(A)'. Its terms cancel by the
/// square of the condition number, so it is NaN where few digits would be left.
Tensor third_derivative(const Tensor& A, const Tensor& W, const Tensor& G) {
  const auto inner = [](const Tensor& a, const Tensor& b) {
    return sum(a * b, {-2, -1}, keep_dims);
  };
  const auto largest = [](const Tensor& a) { return amax(abs(a), {-2, -1}, keep_dims); };
  const Tensor factors = detail::lu(A);
  const Tensor Y = detail::inverse_transposed(A, factors);
  const auto between = [&](const Tensor& left, const Tensor& middle) {
    return matmul(matmul(left, transposed(middle)), Y);
  };
  const Tensor P = between(Y, W);
  const Tensor Q = between(Y, G);
  const Tensor w = inner(Y, W);
  const Tensor g = inner(Y, G);
  const Tensor terms = (w * g - inner(P, G)) * Y - g * P - w * Q + between(P, G) + between(Q, W);
  const double worst_condition = 1 / std::cbrt(detail::epsilon_of(A.dtype()));
  const Tensor trust =
      where(largest(A) * largest(Y) <= worst_condition, detail::number(A.dtype(), 1), undefined);
  return trust * per_matrix(number_for_each(ops::det, A, factors)) * terms;
}

std::optional<Tensor> pull_back_tangent(const Backward& at, std::size_t k) {
  const Tensor& A = at.operands[0];
  if (k == 1) {
    return matrix_for_each(ops::cofactor_tangent, A, at.adjoint);
  }
  if (A.shape(-1) < 3) {
    return std::nullopt;  // a polynomial of degree 2 at most
  }
  return third_derivative(A, at.operands[1], at.adjoint);
}

}  // namespace

namespace ops {
using namespace detail;

constexpr Op det = matrix_op("det", 2, find_det, pull_back_det);
constexpr Op det_sign = matrix_op("det_sign", 2, find_det_sign);
constexpr Op log_abs_det = matrix_op("log_abs_det", 2, find_log_abs_det, pull_back_log);
constexpr Op cofactors = matrix_op("cofactors", 2, find_cofactors, pull_back_cofactors);
constexpr Op cofactor_tangent =
    matrix_op("cofactor_tangent", 2, find_cofactor_tangent, pull_back_tangent);

const Registration registration{&det, &det_sign, &log_abs_det, &cofactors, &cofactor_tangent};

}  // namespace ops

Tensor det(Tensor A) {
  A = detail::as_square("det", std::move(A));
  return number_for_each(ops::det, A, detail::lu(A));
}

SignedLog slogdet(Tensor A) {
  A = detail::as_square("slogdet", std::move(A));
  const Tensor factors = detail::lu(A);
  return {number_for_each(ops::det_sign, A, factors),
          number_for_each(ops::log_abs_det, A, factors)};
}

Tensor logdet(Tensor A) {
  const auto [sign, log_abs] = slogdet(detail::as_square("logdet", std::move(A)));
  // The factor is 1, or NaN for both the value and the slope.
  return log_abs * sqrt(where(sign == 0, 1, sign));
}

}  // namespace switchback
