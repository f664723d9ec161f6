// Normalised log probabilities of counts, elementwise with broadcasting. Each is -inf outside its
// support and NaN for invalid parameters.
#pragma once

#include <switchback/densities/density.hpp>

namespace switchback {

namespace detail {
extern const Density<2> bernoulli_density;
extern const Density<2> bernoulli_logit_density;
extern const Density<3> binomial_density;
extern const Density<3> binomial_logit_density;
extern const Density<2> poisson_density;
extern const Density<2> poisson_log_density;
extern const Density<3> neg_binomial_density;
extern const Density<3> neg_binomial_2_density;
extern const Density<3> neg_binomial_2_log_density;
}  // namespace detail

/// y is 1 with probability p, and else 0.
template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto bernoulli_lpmf(A&& y, B&& p) {
  return detail::bernoulli_density(std::forward<A>(y), std::forward<B>(p));
}

/// With p = sigmoid(log_odds).
template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto bernoulli_logit_lpmf(A&& y, B&& log_odds) {
  return detail::bernoulli_logit_density(std::forward<A>(y), std::forward<B>(log_odds));
}

/// n successes, each with probability p.
template <class A, class B, class C>
  requires OperandsOrNumbers<A, B, C>
auto binomial_lpmf(A&& n, B&& trials, C&& p) {
  return detail::binomial_density(std::forward<A>(n), std::forward<B>(trials), std::forward<C>(p));
}

/// With p = sigmoid(log_odds).
template <class A, class B, class C>
  requires OperandsOrNumbers<A, B, C>
auto binomial_logit_lpmf(A&& n, B&& trials, C&& log_odds) {
  return detail::binomial_logit_density(std::forward<A>(n), std::forward<B>(trials),
                                        std::forward<C>(log_odds));
}

/// With mean rate >= 0.
template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto poisson_lpmf(A&& n, B&& rate) {
  return detail::poisson_density(std::forward<A>(n), std::forward<B>(rate));
}

/// With rate = exp(log_rate).
template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto poisson_log_lpmf(A&& n, B&& log_rate) {
  return detail::poisson_log_density(std::forward<A>(n), std::forward<B>(log_rate));
}

/// Poisson, with a mean that is drawn from gamma(shape, rate).
template <class A, class B, class C>
  requires OperandsOrNumbers<A, B, C>
auto neg_binomial_lpmf(A&& n, B&& shape, C&& rate) {
  return detail::neg_binomial_density(std::forward<A>(n), std::forward<B>(shape),
                                      std::forward<C>(rate));
}

/// With mean mu and variance mu + mu^2 / phi.
template <class A, class B, class C>
  requires OperandsOrNumbers<A, B, C>
auto neg_binomial_2_lpmf(A&& n, B&& mu, C&& phi) {
  return detail::neg_binomial_2_density(std::forward<A>(n), std::forward<B>(mu),
                                        std::forward<C>(phi));
}

/// With mu = exp(log_mu).
template <class A, class B, class C>
  requires OperandsOrNumbers<A, B, C>
auto neg_binomial_2_log_lpmf(A&& n, B&& log_mu, C&& phi) {
  return detail::neg_binomial_2_log_density(std::forward<A>(n), std::forward<B>(log_mu),
                                            std::forward<C>(phi));
}

}  // namespace switchback
