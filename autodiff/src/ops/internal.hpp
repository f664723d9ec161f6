// Operations and helpers that derivative rules are written with.
#pragma once

#include <string_view>
#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op identity;
extern const Op detach;
extern const Op where;
extern const Op route;
extern const Op zero_wins;
extern const Op if_selected;
extern const Op nonnegative;
extern const Op exp_shifted;
extern const Op log_shifted;
}  // namespace ops

namespace detail {

/// A single number of the given type.
Tensor number(DType dtype, double value);

/// An axis among `rank`, where a negative one counts from the end. `shape` is for the message.
std::size_t resolve_axis(std::string_view operation, std::int64_t axis, const Shape& shape,
                         std::size_t rank);

[[noreturn]] void refuse_index(std::int64_t index, const Shape& shape, std::size_t axis);

/// A position along `axis`, where a negative one counts from the end.
std::size_t resolve_index(std::int64_t index, const Shape& shape, std::size_t axis);

/// Throws if `x` has no axis to index.
void require_rows(const Tensor& x);

/// A reshape that is known to be valid.
Tensor reshaped(Tensor x, Shape shape);

Tensor swap_axes(Tensor x, std::size_t first, std::size_t second);

/// Sums over the axes along which `shape` was broadcast: the adjoint of broadcasting.
Tensor sum_to(Tensor x, const Shape& shape);

/// The share of `adjoint` that goes to `a` in maximum(a, b): all, half in a tie, or exactly zero.
auto route(const auto& adjoint, const auto& a, const auto& b) {
  return detail::apply(ops::route, adjoint, a, b);
}

/// a b, and 0 where either is 0.
auto zero_wins(const auto& a, const auto& b) {
  return detail::apply(ops::zero_wins, a, b);
}

/// x, or NaN where it is negative.
auto nonnegative(const Value auto& x) {
  return detail::apply(ops::nonnegative, x);
}

}  // namespace detail

}  // namespace switchback
