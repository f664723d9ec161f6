#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <switchback/autodiff.hpp>
#include <switchback/densities/multi_normal.hpp>

namespace switchback {
namespace {

/// y - mu, with each observation as a column.
Tensor deviations(std::string_view operation, const Tensor& y, const Tensor& mu,
                  const Tensor& matrix) {
  const bool fits = y.dimension() >= 1 && matrix.dimension() >= 2 &&
                    matrix.shape(-1) == y.shape(-1) && matrix.shape(-2) == y.shape(-1) &&
                    (mu.dimension() == 0 || mu.shape(-1) == y.shape(-1));
  if (!fits) {
    throw Error(fmt::format(
        "{}: the shapes {}, {} and {} do not fit. With k numbers in each observation, they must "
        "end in (k), (k) and (k, k).",
        operation, y.shape(), mu.shape(), matrix.shape()));
  }
  // A single number does not widen float32.
  const bool is_number = mu.dimension() == 0 && is_floating(y.dtype());
  return expand_dims(y - (is_number ? cast(mu, y.dtype()) : mu), -1);
}

/// A covariance or an upper factor passed by mistake would give a plausible number. The margin
/// leaves room for finite differences.
void require_lower(const Tensor& L) {
  constexpr double margin = 0.01;
  if (sum(abs(triu(L, 1)) > margin * abs(expand_dims(diagonal(L), -1))) > 0) {
    throw DomainError(
        "multi_normal_cholesky_lpdf: the factor is not zero above its diagonal. Pass "
        "cholesky(covariance), or tril(L) if only that part is meant.");
  }
}

/// Each element of z = L \ (y - mu) adds -z^2 / 2 - log |L(i, i)| - log(2 pi) / 2.
Tensor log_density(const Tensor& deviation, const Tensor& L) {
  const Tensor z = solve_triangular(L, deviation, Triangle::lower);
  const double log_root_two_pi = std::log(2 * std::numbers::pi) / 2;
  return -0.5 * sum(square(z), {-2, -1}) -
         sum(log(abs(cast(diagonal(L), z.dtype()))) + log_root_two_pi, -1);
}

}  // namespace

Tensor multi_normal_lpdf(const Tensor& y, const Tensor& mu, const Tensor& covariance) {
  const Tensor deviation = deviations("multi_normal_lpdf", y, mu, covariance);
  return log_density(deviation, cholesky(covariance));
}

Tensor multi_normal_cholesky_lpdf(const Tensor& y, const Tensor& mu, const Tensor& L) {
  const Tensor deviation = deviations("multi_normal_cholesky_lpdf", y, mu, L);
  require_lower(L);
  return log_density(deviation, L);
}

}  // namespace switchback
