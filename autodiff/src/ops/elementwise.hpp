// Turns a formula into an operation.
//
// A formula is a struct, compiled for each instruction set, with
//
//     value(x...)            on SIMD packs
//     pullback(g, y, x)      the adjoint of x, given the adjoint g of the result y; generic, so
//                            that it serves Tensors and Scalars, at every order
//     pullback_a, _b, _c     the same for each of several operands; none where the slope is zero
//
// and with `typing`, `flow` and `cost` where they differ from those of its base.
#pragma once

#include <cmath>
#include <optional>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/selection.hpp>

#include "kernels/dispatch.hpp"
#include "ops/internal.hpp"
#include "ops/slopes.hpp"
#include "tape/scalar_rule.hpp"
#include "tape/tape.hpp"

namespace switchback {

/// Lets the slope of a Scalar operation fold to a few instructions.
inline Scalar chain(Scalar adjoint, Scalar slope) {
  using Access = detail::ScalarAccess;
  const double product = Access::value(adjoint) * Access::value(slope);
  const bool is_plain = (Access::id(adjoint) | Access::id(slope)) == 0 && !std::isnan(product);
  return is_plain ? product : detail::apply(ops::chain, adjoint, slope);
}

}  // namespace switchback

namespace switchback::detail {

template <class Formula, class T>
std::optional<T> pull_back_operands(std::size_t k, const auto&... arguments) {
  if constexpr (requires { Formula::pullback(arguments...); }) {
    return Formula::pullback(arguments...);
  }
  if constexpr (requires { Formula::pullback_a(arguments...); }) {
    if (k == 0) {
      return Formula::pullback_a(arguments...);
    }
  }
  if constexpr (requires { Formula::pullback_b(arguments...); }) {
    if (k == 1) {
      return Formula::pullback_b(arguments...);
    }
  }
  if constexpr (requires { Formula::pullback_c(arguments...); }) {
    if (k == 2) {
      return Formula::pullback_c(arguments...);
    }
  }
  return std::nullopt;
}

/// A formula's value and pullback, for Tensors and for Scalars.
template <class Formula, class = std::make_index_sequence<Formula::arity>>
struct Rules;

template <class Formula, std::size_t... I>
struct Rules<Formula, std::index_sequence<I...>> {
  static std::optional<Tensor> of_tensors(const Backward& at, std::size_t k) {
    return pull_back_operands<Formula, Tensor>(k, at.adjoint, at.result, at.operands[I]...);
  }

  static std::optional<Scalar> of_scalars(Scalar adjoint, Scalar result, const ScalarOperands& x,
                                          std::size_t k) {
    return pull_back_operands<Formula, Scalar>(k, adjoint, result, x[I]...);
  }

  static double value(const ScalarOperands& x) {
    return Formula::value_at(ScalarAccess::value(x[I])...);
  }

  /// The slope along operand K, which becomes a constant if nothing flows back to it.
  template <std::size_t K>
  static double slope_along(const Op& op, Scalar& operand, double result, double a, double b) {
    if (K >= Formula::arity || ScalarAccess::id(operand) == 0) {
      return 0;
    }
    const std::optional<Scalar> slope = of_scalars(1, result, {a, b}, K);
    if (!slope || (may_skip(op, K) && *slope == 0)) {
      operand = detach(operand);
      return 0;
    }
    return ScalarAccess::value(*slope);
  }

  /// The common case, with the formula and its pullback inlined: one recording and finite slopes.
  /// The general recorder does the rest.
  [[gnu::flatten]] static Scalar apply(const Op& op, Scalar a, Scalar b) {
    const double value_a = ScalarAccess::value(a);
    const double value_b = ScalarAccess::value(b);
    const double result = value({value_a, value_b});
    if (Formula::is_stepwise || (ScalarAccess::id(a) | ScalarAccess::id(b)) == 0) {
      return result;
    }
    if (scalar_cursor.limit != 0) {
      Scalar linked_a = a;
      Scalar linked_b = b;
      const double slope_a = slope_along<0>(op, linked_a, result, value_a, value_b);
      const double slope_b = slope_along<1>(op, linked_b, result, value_a, value_b);
      if (std::isfinite(slope_a + slope_b)) {
        const Scalar y = ScalarAccess::record(op, result, linked_a, slope_a, linked_b, slope_b);
        if (scalar_cursor.records_slopes) [[unlikely]] {
          Tape::of_this_thread().scalars().record_slopes(op, y, {a, b}, {0, 1});
        }
        return y;
      }
    }
    return apply_to_scalars(op, a, b, {});
  }

  static constexpr ScalarRule scalar{value, of_scalars, apply};
};

template <class Formula>
constexpr Op elementwise_op(std::string_view name, KernelFinder find_kernel) {
  return {.name = name,
          .kind = OpKind::map,
          .arity = Formula::arity,
          .typing = Formula::typing,
          .flow = Formula::flow,
          .cost = Formula::cost,
          .fetches = Formula::takes_bundles && Formula::arity < max_operands,
          .find_kernel = find_kernel,
          .pullback = Formula::is_stepwise ? nullptr : &Rules<Formula>::of_tensors,
          .scalar = &Rules<Formula>::scalar};
}

}  // namespace switchback::detail

/// Defines the operation NAME, inside namespace switchback::ops, and enters it in the table.
#define SWITCHBACK_ELEMENTWISE_OP(NAME, FORMULA)                            \
  constexpr Op NAME = detail::elementwise_op<HWY_STATIC_DISPATCH(FORMULA)>( \
      #NAME, SWITCHBACK_KERNEL_FINDER(FORMULA));                            \
  const detail::Registration NAME##_registration {                          \
    &(NAME)                                                                 \
  }
