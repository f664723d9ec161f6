// Elementwise comparisons and logic. They give bool tensors, or bool for Scalars and numbers.
#pragma once

#include <cmath>
#include <limits>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/operand.hpp>
#include <switchback/ops/selection.hpp>

namespace switchback {

namespace ops {
extern const Op equal;
extern const Op not_equal;
extern const Op less;
extern const Op less_equal;
extern const Op greater;
extern const Op greater_equal;
extern const Op logical_and;
extern const Op logical_or;
}  // namespace ops

template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator==(A&& a, B&& b) {
  return detail::apply(ops::equal, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator!=(A&& a, B&& b) {
  return detail::apply(ops::not_equal, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator<(A&& a, B&& b) {
  return detail::apply(ops::less, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator<=(A&& a, B&& b) {
  return detail::apply(ops::less_equal, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator>(A&& a, B&& b) {
  return detail::apply(ops::greater, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator>=(A&& a, B&& b) {
  return detail::apply(ops::greater_equal, std::forward<A>(a), std::forward<B>(b));
}

/// Both sides are always evaluated.
template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator&&(A&& a, B&& b) {
  return detail::apply(ops::logical_and, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator||(A&& a, B&& b) {
  return detail::apply(ops::logical_or, std::forward<A>(a), std::forward<B>(b));
}

template <std::same_as<Tensor> T>
Tensor operator!(T x) {
  return std::move(x) == false;  // NOLINT(readability-simplify-boolean-expr)
}

namespace detail {

/// Whether x is nonzero.
template <TensorLike X>
auto truth(X&& x) {
  if constexpr (IsScalar<X> || IsNumber<X>) {
    return static_cast<bool>(x);
  } else {
    return cast<bool>(Tensor(std::forward<X>(x)));
  }
}

/// |x|, which for a Scalar takes no record.
template <Value X>
auto magnitude(X x) {
  if constexpr (IsTensor<X>) {
    return abs(std::move(x));
  } else {
    return std::abs(ScalarAccess::value(x));
  }
}

}  // namespace detail

template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto logical_and(A&& a, B&& b) {
  return detail::truth(std::forward<A>(a)) && detail::truth(std::forward<B>(b));
}

template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto logical_or(A&& a, B&& b) {
  return detail::truth(std::forward<A>(a)) || detail::truth(std::forward<B>(b));
}

template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto logical_xor(A&& a, B&& b) {
  return detail::truth(std::forward<A>(a)) != detail::truth(std::forward<B>(b));
}

template <Value X>
auto logical_not(X x) {
  return !detail::truth(std::move(x));
}

template <Value X>
auto isnan(X x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

template <Value X>
auto isinf(X x) {
  return detail::magnitude(std::move(x)) == std::numeric_limits<double>::infinity();
}

template <Value X>
auto isfinite(X x) {
  return detail::magnitude(std::move(x)) < std::numeric_limits<double>::infinity();
}

}  // namespace switchback
