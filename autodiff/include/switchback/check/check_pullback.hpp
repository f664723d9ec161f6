#pragma once

#include <switchback/check/report.hpp>
#include <switchback/ops/operand.hpp>
#include <switchback/tape/blocks.hpp>
#include <switchback/tape/xtensor.hpp>
#include <utility>

namespace switchback {

namespace detail {

GradientCheck check_pullback(const BlockFunction& op, const Blocks& inputs);

template <class Op, std::size_t... I>
BlockFunction spread_over_arguments(const Op& op, std::index_sequence<I...> /*positions*/) {
  return [&](const Blocks& inputs) { return op(inputs[I]...); };
}

}  // namespace detail

/// Checks the pullback of a `custom_op` at these inputs: with random adjoints, and with the op used
/// twice in one objective. Inputs of integers are held constant.
template <class Op, TensorLike... Inputs>
[[nodiscard]] GradientCheck check_pullback(const Op& op, const Inputs&... inputs) {
  return detail::check_pullback(
      detail::spread_over_arguments(op, std::index_sequence_for<Inputs...>()), {Tensor(inputs)...});
}

}  // namespace switchback
