#include "ops/smooth_square.hpp"

#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/power.hpp>
#include <switchback/ops/selection.hpp>

#include "ops/fold.hpp"
#include "ops/internal.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {
namespace {

/// Lengths of lengths are followed this far, which bounds the work.
constexpr int max_depth = 6;

/// A computed node may be an input of the plan that a pullback is recorded for, and that plan
/// cannot reach its operands.
bool is_open(const Node& node) {
  return node.level != 0 && node.op != nullptr && node.elements() == nullptr;
}

// NOLINTNEXTLINE(misc-no-recursion): max_depth bounds it
Tensor square_of(const Tensor& x, int depth) {
  if (depth == max_depth || !is_length(x)) {
    return record(ops::square, x.dtype(), x.shape(), {x});
  }
  const Node& node = node_of(x);
  if (node.op == &ops::norm) {
    Tensor squares = square_of(node.operands[1], depth + 1);
    return fold(ops::sum, std::move(squares), node.attributes.axes, Dims::keep) /
           node.attributes.parameter;
  }
  Tensor first = square_of(node.operands[0], depth + 1);
  if (node.op == &ops::hypot) {
    return std::move(first) + square_of(node.operands[1], depth + 1);
  }
  return reshaped(std::move(first), node.shape);
}

}  // namespace

bool is_length(const Tensor& x) {
  const Node& node = node_of(x);
  if (node.recorder() != &Tape::of_this_thread() || !is_open(node)) {
    return false;
  }
  if (node.op->kind == OpKind::reshape) {
    const Node& source = node_of(node.operands[0]);
    return source.op == &ops::norm && is_open(source);
  }
  return node.op == &ops::norm || node.op == &ops::hypot || node.op == &ops::abs;
}

Tensor smooth_square(const Tensor& length) {
  return square_of(length, 0);
}

}  // namespace switchback::detail
