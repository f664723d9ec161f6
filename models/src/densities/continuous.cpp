#include <cmath>
#include <numbers>
#include <switchback/densities/continuous.hpp>
#include <switchback/ops/exponential.hpp>
#include <switchback/ops/gamma.hpp>
#include <switchback/ops/power.hpp>

#include "densities/domain.hpp"
#include "densities/terms.hpp"

namespace switchback::detail {
namespace {

constexpr double log_sqrt_two_pi = 0.91893853320467274178;
constexpr double log_pi = 1.14472988584940017414;

/// From here on, the terms of the textbook formulas of gamma and beta cancel.
constexpr double large_shape = 30;

/// `where`, computing for a Scalar only the side that it needs.
template <class Condition>
auto choose(const Condition& condition, const auto& if_true, const auto& if_false) {
  if constexpr (IsTensor<Condition>) {
    return where(condition, if_true(), if_false());
  } else {
    return condition ? if_true() : if_false();
  }
}

constexpr auto normal = []<class T>(const T& y, const T& mu, const T& sigma) {
  const T scale = positive(sigma);
  return (-log_sqrt_two_pi - log(scale)) - 0.5 * square((y - mu) / scale);
};

constexpr auto lognormal = []<class T>(const T& y, const T& mu, const T& sigma) {
  const T log_y = log(y);
  return where(y <= 0, impossible(mu, positive(sigma)), normal(log_y, mu, sigma) - log_y);
};

constexpr auto student_t = []<class T>(const T& y, const T& nu, const T& mu, const T& sigma) {
  const T degrees = positive_or_infinite(nu);
  const T width = positive(sigma) * sqrt(degrees);
  const T peak = -lbeta(0.5 * degrees, 0.5) - log(width);
  return peak - 0.5 * (degrees + 1) * log1p_square((y - mu) / width);
};

constexpr auto cauchy = []<class T>(const T& y, const T& mu, const T& sigma) {
  const T scale = positive(sigma);
  return (-log_pi - log(scale)) - log1p_square((y - mu) / scale);
};

constexpr auto laplace = []<class T>(const T& y, const T& mu, const T& sigma) {
  const T scale = positive(sigma);
  return (-std::numbers::ln2 - log(scale)) - abs((y - mu) / scale);
};

constexpr auto exponential = []<class T>(const T& y, const T& rate) {
  const T b = positive(rate);
  return where(y < 0, impossible(b), log(b) - b * y);
};

constexpr auto gamma = []<class T>(const T& y, const T& shape, const T& rate) {
  const T a = positive(shape);
  const T b = positive(rate);
  const T scaled = b * y;
  const T inside = choose(
      minimum(detach(a), detach(scaled)) > large_shape,
      [&] { return poisson_term(a - 1, scaled) + log(b); },
      [&] { return (a * log(b) - lgamma(a)) + xlogy(a - 1, y) - scaled; });
  const T outside = impossible(a, b);
  return where(y < 0, outside, where(y == infinity, outside, inside));
};

constexpr auto beta = []<class T>(const T& y, const T& alpha, const T& beta) {
  const T a = positive(alpha);
  const T b = positive(beta);
  const T inside = choose(
      minimum(detach(a), detach(b)) > large_shape,
      [&] { return BinomialTerm(a - 1, b - 1).at(y, 1 - y) + log(a + b - 1); },
      [&] { return xlogy(a - 1, y) + xlog1py(b - 1, -y) - lbeta(a, b); });
  return where(detach(y) * (1 - detach(y)) < 0, impossible(a, b), inside);
};

}  // namespace

constexpr Density<3> normal_density = density<3, normal>("normal_lpdf");
constexpr Density<3> lognormal_density = density<3, lognormal>("lognormal_lpdf");
constexpr Density<4> student_t_density = density<4, student_t>("student_t_lpdf");
constexpr Density<3> cauchy_density = density<3, cauchy>("cauchy_lpdf");
constexpr Density<3> laplace_density = density<3, laplace>("laplace_lpdf");
constexpr Density<2> exponential_density = density<2, exponential>("exponential_lpdf");
constexpr Density<3> gamma_density = density<3, gamma>("gamma_lpdf");
constexpr Density<3> beta_density = density<3, beta>("beta_lpdf");

}  // namespace switchback::detail
