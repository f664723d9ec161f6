// Powers and roots.
#pragma once

#include <cmath>
#include <limits>
#include <switchback/engine/basic_ops.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/operand.hpp>
#include <switchback/ops/selection.hpp>

namespace switchback {

namespace ops {
extern const Op sqrt;
extern const Op pow;
extern const Op cbrt;
extern const Op hypot;
}  // namespace ops

template <Value X>
auto square(X x) {
  return detail::apply(ops::square, std::move(x));
}

template <Value X>
auto sqrt(X x) {
  return detail::apply(ops::sqrt, std::move(x));
}

using std::pow;

template <class A, class B>
  requires Operands<A, B>
auto pow(A&& base, B&& exponent) {
  if constexpr (IsTensor<A> && IsNumber<B>) {
    if (static_cast<double>(exponent) == 2 && is_floating(base.dtype())) {
      return square(std::forward<A>(base));
    }
  }
  return detail::apply(ops::pow, std::forward<A>(base), std::forward<B>(exponent));
}

template <Value X>
auto cbrt(X x) {
  return detail::apply(ops::cbrt, std::move(x));
}

using std::hypot;

/// sqrt(a^2 + b^2), without overflow or underflow.
template <class A, class B>
  requires Operands<A, B>
auto hypot(A&& a, B&& b) {
  return detail::apply(ops::hypot, std::forward<A>(a), std::forward<B>(b));
}

namespace detail {

/// Not hypot(hypot(a, b), c), which has no curvature where a and b are 0.
template <class T>
T hypot_of_three(const T& a, const T& b, const T& c) {
  const T length = hypot(hypot(detach(a), detach(b)), detach(c));
  const auto is_finite = length < std::numeric_limits<double>::infinity();
  const T scale = where(length > 0 && is_finite, length, 1);
  const T scaled = sqrt(square(a / scale) + square(b / scale) + square(c / scale));
  return where(is_finite, scale * scaled, hypot(hypot(a, b), c));
}

}  // namespace detail

template <class A, class B, class C>
  requires Operands<A, B, C>
auto hypot(A&& a, B&& b, C&& c) {
  if constexpr (TensorOperands<A, B, C>) {
    const auto [x, y, z] = detail::floating_tensors("hypot", std::forward<A>(a), std::forward<B>(b),
                                                    std::forward<C>(c));
    return detail::hypot_of_three(x, y, z);
  } else {
    return detail::hypot_of_three<Scalar>(a, b, c);
  }
}

}  // namespace switchback
