// What elementwise operations accept, and the one way in for all of them.
#pragma once

#include <array>
#include <concepts>
#include <span>
#include <string_view>
#include <switchback/tape/scalar.hpp>
#include <switchback/tape/tensor.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace switchback {

template <class T>
concept IsTensor = std::same_as<std::remove_cvref_t<T>, Tensor>;

template <class T>
concept IsScalar = std::same_as<std::remove_cvref_t<T>, Scalar>;

template <class T>
concept IsNumber = Number<std::remove_cvref_t<T>>;

/// What a function of one operand takes. It returns the same kind, or a double for a number.
template <class T>
concept Value = IsTensor<T> || IsScalar<T> || IsNumber<T>;

template <class T>
concept TensorLike = Value<T> || XtensorExpression<T>;

/// Values and xtensor expressions, with a Tensor or a Scalar among them.
///
/// Functions of several operands are forwarding templates with such a constraint because xtensor's
/// own are unconstrained ones, which would otherwise capture `tensor * xarray`.
template <class... Ts>
concept Operands = (TensorLike<Ts> && ...) && ((IsTensor<Ts> || IsScalar<Ts>) || ...);

/// Operands whose result is a Tensor.
template <class... Ts>
concept TensorOperands = Operands<Ts...> && ((IsTensor<Ts> || XtensorExpression<Ts>) || ...);

/// The same, or nothing but numbers. For functions that <cmath> does not have.
template <class... Ts>
concept OperandsOrNumbers = Operands<Ts...> || (IsNumber<Ts> && ...);

namespace detail {

struct Operand {
  template <TensorLike T>
  Operand(T&& value)  // NOLINT(bugprone-forwarding-reference-overload): it is constrained
      : tensor(std::forward<T>(value)), is_number(IsNumber<T> || IsScalar<T>) {}

  Tensor tensor;
  bool is_number;  ///< a number takes on the precision of the tensor beside it
};

Tensor apply_to_tensors(const Op& op, Operand x);
Tensor apply_to_tensors(const Op& op, Operand a, Operand b);
Tensor apply_to_tensors(const Op& op, Operand a, Operand b, Operand c);

/// For an operation of one or two operands. It takes a short cut where it can.
Scalar apply_to_scalars(const Op& op, Scalar a, Scalar b = {});

/// Converts `operands` to the floating type of their result. Throws if they do not broadcast.
void unify_operands(std::string_view operation, std::span<Operand> operands);

/// The operands of a function that is composed of several operations, all in one precision.
template <TensorLike... Ts>
auto floating_tensors(std::string_view operation, Ts&&... operands) {
  std::array<Operand, sizeof...(Ts)> all{Operand(std::forward<Ts>(operands))...};
  unify_operands(operation, all);
  return std::apply([](auto&... each) { return std::array{std::move(each.tensor)...}; }, all);
}

/// A Tensor if any operand is an array, else a Scalar if any is one, else a double.
template <TensorLike... Ts>
auto apply(const Op& op, Ts&&... operands) {
  if constexpr (((IsTensor<Ts> || XtensorExpression<Ts>) || ...)) {
    return apply_to_tensors(op, std::forward<Ts>(operands)...);
  } else if constexpr ((IsScalar<Ts> || ...)) {
    return apply_to_scalars(op, operands...);
  } else {
    return apply_to_scalars(op, operands...).item();
  }
}

}  // namespace detail

}  // namespace switchback
