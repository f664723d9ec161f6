// Trigonometric functions, in radians.
#pragma once

#include <cmath>
#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op sin;
extern const Op cos;
extern const Op tan;
extern const Op asin;
extern const Op acos;
extern const Op atan;
extern const Op atan2;
}  // namespace ops

template <Value X>
auto sin(X x) {
  return detail::apply(ops::sin, std::move(x));
}

template <Value X>
auto cos(X x) {
  return detail::apply(ops::cos, std::move(x));
}

template <Value X>
auto tan(X x) {
  return detail::apply(ops::tan, std::move(x));
}

template <Value X>
auto asin(X x) {
  return detail::apply(ops::asin, std::move(x));
}

template <Value X>
auto acos(X x) {
  return detail::apply(ops::acos, std::move(x));
}

template <Value X>
auto atan(X x) {
  return detail::apply(ops::atan, std::move(x));
}

using std::atan2;

/// The angle of the point (x, y), from -pi to pi.
template <class A, class B>
  requires Operands<A, B>
auto atan2(A&& y, B&& x) {
  return detail::apply(ops::atan2, std::forward<A>(y), std::forward<B>(x));
}

}  // namespace switchback
