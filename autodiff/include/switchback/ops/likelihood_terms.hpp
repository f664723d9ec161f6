// The pieces of log densities, split so that no large terms cancel. The logarithm of the Poisson
// probability of x, for one, is -deviance(x, mean) - factorial_rest(x).
#pragma once

#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op factorial_rest;
extern const Op deviance;
extern const Op deviance_log;
extern const Op log1p_square;
}  // namespace ops

namespace detail {

/// log(x!) - x log(x) + x for x >= 0, which is about log(2 pi x) / 2, or a derivative of it.
auto factorial_rest(const Value auto& x, const Value auto& order) {
  return detail::apply(ops::factorial_rest, order, x);
}

auto factorial_rest(const Value auto& x) {
  return factorial_rest(x, 0);
}

/// x log(x / mean) + mean - x for x, mean >= 0, accurate where they are close.
auto deviance(const Value auto& x, const Value auto& mean) {
  return detail::apply(ops::deviance, x, mean);
}

/// deviance(x, exp(log_mean)), also where the exponential underflows.
auto deviance_log(const Value auto& x, const Value auto& log_mean) {
  return detail::apply(ops::deviance_log, x, log_mean);
}

/// log(1 + x^2), without overflow.
auto log1p_square(const Value auto& x) {
  return detail::apply(ops::log1p_square, x);
}

}  // namespace detail

}  // namespace switchback
