// The gamma function and its relatives.
#pragma once

#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op lgamma;
extern const Op tgamma;
extern const Op digamma;
extern const Op polygamma;
extern const Op lbeta;
}  // namespace ops

namespace detail {
void require_polygamma_order(double order);
}  // namespace detail

/// log |gamma(x)|
template <Value X>
auto lgamma(X x) {
  return detail::apply(ops::lgamma, std::move(x));
}

/// The gamma function.
template <Value X>
auto tgamma(X x) {
  return detail::apply(ops::tgamma, std::move(x));
}

/// The slope of lgamma.
template <Value X>
auto digamma(X x) {
  return detail::apply(ops::digamma, std::move(x));
}

/// The derivative of digamma of the given order, a whole number from 0 to 100. Any other order
/// throws if it is a plain number, and otherwise gives NaN.
template <class N, class X>
  requires OperandsOrNumbers<N, X>
auto polygamma(N&& order, X&& x) {
  if constexpr (IsNumber<N>) {
    detail::require_polygamma_order(static_cast<double>(order));
  }
  return detail::apply(ops::polygamma, std::forward<N>(order), std::forward<X>(x));
}

/// lgamma(a) + lgamma(b) - lgamma(a + b) for a, b >= 0, accurate for large arguments.
template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto lbeta(A&& a, B&& b) {
  return detail::apply(ops::lbeta, std::forward<A>(a), std::forward<B>(b));
}

}  // namespace switchback
