// Elementwise comparisons and logic. They give bool tensors.
#pragma once

#include <switchback/ops/operand.hpp>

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
requires TensorOperands<A, B> Tensor operator==(A&& a, B&& b) {
  return detail::apply(ops::equal, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
requires TensorOperands<A, B> Tensor operator!=(A&& a, B&& b) {
  return detail::apply(ops::not_equal, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
requires TensorOperands<A, B> Tensor operator<(A&& a, B&& b) {
  return detail::apply(ops::less, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
requires TensorOperands<A, B> Tensor operator<=(A&& a, B&& b) {
  return detail::apply(ops::less_equal, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
requires TensorOperands<A, B> Tensor operator>(A&& a, B&& b) {
  return detail::apply(ops::greater, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
requires TensorOperands<A, B> Tensor operator>=(A&& a, B&& b) {
  return detail::apply(ops::greater_equal, std::forward<A>(a), std::forward<B>(b));
}

/// Both sides are always evaluated.
template <class A, class B>
requires TensorOperands<A, B> Tensor operator&&(A&& a, B&& b) {
  return detail::apply(ops::logical_and, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
requires TensorOperands<A, B> Tensor operator||(A&& a, B&& b) {
  return detail::apply(ops::logical_or, std::forward<A>(a), std::forward<B>(b));
}

template <std::same_as<Tensor> T>
Tensor operator!(T x) {
  return std::move(x) == false;  // NOLINT(readability-simplify-boolean-expr)
}

}  // namespace switchback
