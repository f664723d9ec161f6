// What elementwise operations accept, and the one way in for all of them.
#pragma once

#include <concepts>
#include <switchback/tape/tensor.hpp>
#include <type_traits>
#include <utility>

namespace switchback {

struct Op;

template <class T>
concept IsTensor = std::same_as<std::remove_cvref_t<T>, Tensor>;

template <class T>
concept TensorLike = IsTensor<T> || Number<std::remove_cvref_t<T>> || XtensorExpression<T>;

/// Tensors, numbers and xtensor expressions, with at least one Tensor among them.
///
/// Functions of several operands are forwarding templates with this constraint because xtensor's
/// own are unconstrained ones, which would otherwise capture `tensor * xarray`.
template <class... Ts>
concept Operands = (TensorLike<Ts> && ...) && (IsTensor<Ts> || ...);

namespace detail {

struct Operand {
  template <TensorLike T>
  Operand(T&& value)  // NOLINT(bugprone-forwarding-reference-overload): it is constrained
      : tensor(std::forward<T>(value)), is_number(Number<std::remove_cvref_t<T>>) {}

  Tensor tensor;
  bool is_number;  ///< a C++ number takes on the precision of the tensor beside it
};

Tensor apply(const Op& op, Operand x);
Tensor apply(const Op& op, Operand a, Operand b);
Tensor apply(const Op& op, Operand a, Operand b, Operand c);

}  // namespace detail

}  // namespace switchback
