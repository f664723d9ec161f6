// Normalised log densities, elementwise with broadcasting. Each is -inf outside its support and NaN
// for invalid parameters.
#pragma once

#include <switchback/densities/density.hpp>

namespace switchback {

namespace detail {
extern const Density<3> normal_density;
extern const Density<3> lognormal_density;
extern const Density<4> student_t_density;
extern const Density<3> cauchy_density;
extern const Density<3> laplace_density;
extern const Density<2> exponential_density;
extern const Density<3> gamma_density;
extern const Density<3> beta_density;
}  // namespace detail

/// With mean mu and standard deviation sigma > 0.
template <class A, class B, class C>
  requires OperandsOrNumbers<A, B, C>
auto normal_lpdf(A&& y, B&& mu, C&& sigma) {
  return detail::normal_density(std::forward<A>(y), std::forward<B>(mu), std::forward<C>(sigma));
}

/// log(y) is normal.
template <class A, class B, class C>
  requires OperandsOrNumbers<A, B, C>
auto lognormal_lpdf(A&& y, B&& mu, C&& sigma) {
  return detail::lognormal_density(std::forward<A>(y), std::forward<B>(mu), std::forward<C>(sigma));
}

/// With nu > 0 degrees of freedom, location mu and scale sigma > 0.
template <class A, class B, class C, class D>
  requires OperandsOrNumbers<A, B, C, D>
auto student_t_lpdf(A&& y, B&& nu, C&& mu, D&& sigma) {
  return detail::student_t_density(std::forward<A>(y), std::forward<B>(nu), std::forward<C>(mu),
                                   std::forward<D>(sigma));
}

/// With location mu and scale sigma > 0.
template <class A, class B, class C>
  requires OperandsOrNumbers<A, B, C>
auto cauchy_lpdf(A&& y, B&& mu, C&& sigma) {
  return detail::cauchy_density(std::forward<A>(y), std::forward<B>(mu), std::forward<C>(sigma));
}

/// exp(-|y - mu| / sigma) / (2 sigma)
template <class A, class B, class C>
  requires OperandsOrNumbers<A, B, C>
auto laplace_lpdf(A&& y, B&& mu, C&& sigma) {
  return detail::laplace_density(std::forward<A>(y), std::forward<B>(mu), std::forward<C>(sigma));
}

/// With mean 1 / rate.
template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto exponential_lpdf(A&& y, B&& rate) {
  return detail::exponential_density(std::forward<A>(y), std::forward<B>(rate));
}

/// With mean shape / rate.
template <class A, class B, class C>
  requires OperandsOrNumbers<A, B, C>
auto gamma_lpdf(A&& y, B&& shape, C&& rate) {
  return detail::gamma_density(std::forward<A>(y), std::forward<B>(shape), std::forward<C>(rate));
}

/// With mean alpha / (alpha + beta).
template <class A, class B, class C>
  requires OperandsOrNumbers<A, B, C>
auto beta_lpdf(A&& y, B&& alpha, C&& beta) {
  return detail::beta_density(std::forward<A>(y), std::forward<B>(alpha), std::forward<C>(beta));
}

}  // namespace switchback
