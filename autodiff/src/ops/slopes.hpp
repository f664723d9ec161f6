// Operations that exist to be the slopes of others, where a composition would lose digits.
#pragma once

#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op tanh_slope;
extern const Op atan_slope;
extern const Op erf_slope;
extern const Op normal_cdf_slope;
extern const Op inverse_mills;
extern const Op mills_excess;
extern const Op one_minus_square;
extern const Op direction;
extern const Op exp_share;
}  // namespace ops

namespace detail {

/// 1 / cosh(x)^2
auto tanh_slope(const Value auto& x) {
  return detail::apply(ops::tanh_slope, x);
}

/// 1 / (1 + x^2)
auto atan_slope(const Value auto& x) {
  return detail::apply(ops::atan_slope, x);
}

/// 2 exp(-x^2) / sqrt(pi)
auto erf_slope(const Value auto& x) {
  return detail::apply(ops::erf_slope, x);
}

/// exp(-x^2 / 2) / sqrt(2 pi)
auto normal_cdf_slope(const Value auto& x) {
  return detail::apply(ops::normal_cdf_slope, x);
}

/// The slope of log_normal_cdf.
auto inverse_mills(const Value auto& x) {
  return detail::apply(ops::inverse_mills, x);
}

/// x + inverse_mills(x)
auto mills_excess(const Value auto& x) {
  return detail::apply(ops::mills_excess, x);
}

/// 1 - x^2, whose value keeps its digits near 1 and whose slope keeps them near 0.
auto one_minus_square(const Value auto& x) {
  return detail::apply(ops::one_minus_square, x);
}

/// a / hypot(a, b)
auto direction(const Value auto& a, const Value auto& b) {
  return detail::apply(ops::direction, a, b);
}

/// exp(a) / (exp(a) + exp(b))
auto exp_share(const Value auto& a, const Value auto& b) {
  return detail::apply(ops::exp_share, a, b);
}

}  // namespace detail

}  // namespace switchback
