// Elementwise arithmetic, with broadcasting.
#pragma once

#include <switchback/engine/basic_ops.hpp>
#include <switchback/ops/operand.hpp>

namespace switchback {

template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator+(A&& a, B&& b) {
  return detail::apply(ops::add, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator-(A&& a, B&& b) {
  return detail::apply(ops::subtract, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator*(A&& a, B&& b) {
  return detail::apply(ops::multiply, std::forward<A>(a), std::forward<B>(b));
}

/// True division: integers give float64.
template <class A, class B>
  requires TensorOperands<A, B>
Tensor operator/(A&& a, B&& b) {
  return detail::apply(ops::divide, std::forward<A>(a), std::forward<B>(b));
}

template <std::same_as<Tensor> T>
Tensor operator-(T x) {
  return detail::apply(ops::negate, std::move(x));
}

template <std::same_as<Tensor> T>
Tensor operator+(T x) {
  return x;
}

template <TensorLike B>
Tensor& operator+=(Tensor& a, B&& b) {
  return a = a + std::forward<B>(b);
}

template <TensorLike B>
Tensor& operator-=(Tensor& a, B&& b) {
  return a = a - std::forward<B>(b);
}

template <TensorLike B>
Tensor& operator*=(Tensor& a, B&& b) {
  return a = a * std::forward<B>(b);
}

template <TensorLike B>
Tensor& operator/=(Tensor& a, B&& b) {
  return a = a / std::forward<B>(b);
}

/// The product in the chain rule. It is 0 where the adjoint is 0, whatever the slope, and where an
/// infinite adjoint meets a slope of 0.
template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto chain(A&& adjoint, B&& slope) {
  return detail::apply(ops::chain, std::forward<A>(adjoint), std::forward<B>(slope));
}

}  // namespace switchback
