// Piecewise functions. At a kink the slope is the mean of the two sides.
#pragma once

#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op maximum;
extern const Op minimum;
extern const Op abs;
extern const Op sign;
}  // namespace ops

namespace detail {
Tensor select(Tensor condition, Operand a, Operand b);
}  // namespace detail

/// `a` where `condition` is nonzero, else `b`. What is not selected adds exactly zero to a
/// gradient.
template <class C, class A, class B>
  requires OperandsOrNumbers<C, A, B>
auto where(C&& condition, A&& a, B&& b) {
  if constexpr (TensorOperands<C, A, B>) {
    return detail::select(std::forward<C>(condition), std::forward<A>(a), std::forward<B>(b));
  } else {
    using Result = std::conditional_t<IsScalar<A> || IsScalar<B>, Scalar, double>;
    return static_cast<bool>(condition) ? Result(a) : Result(b);
  }
}

/// NaN if either side is.
template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto maximum(A&& a, B&& b) {
  return detail::apply(ops::maximum, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto minimum(A&& a, B&& b) {
  return detail::apply(ops::minimum, std::forward<A>(a), std::forward<B>(b));
}

template <Value X>
auto relu(X x) {
  return maximum(std::move(x), 0);
}

template <Value X>
auto abs(X x) {
  return detail::apply(ops::abs, std::move(x));
}

/// -1, 0 or 1.
template <Value X>
auto sign(X x) {
  return detail::apply(ops::sign, std::move(x));
}

}  // namespace switchback
