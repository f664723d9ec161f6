// The error function and the standard normal distribution function.
#pragma once

#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op erf;
extern const Op erfc;
extern const Op normal_cdf;
extern const Op log_normal_cdf;
}  // namespace ops

template <Value X>
auto erf(X x) {
  return detail::apply(ops::erf, std::move(x));
}

/// 1 - erf(x), accurate for large x.
template <Value X>
auto erfc(X x) {
  return detail::apply(ops::erfc, std::move(x));
}

/// The probability that a standard normal variable is below x.
template <Value X>
auto normal_cdf(X x) {
  return detail::apply(ops::normal_cdf, std::move(x));
}

/// log(normal_cdf(x)), accurate far into both tails.
template <Value X>
auto log_normal_cdf(X x) {
  return detail::apply(ops::log_normal_cdf, std::move(x));
}

}  // namespace switchback
