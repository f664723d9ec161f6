#include "ops/fold.hpp"

#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/shape.hpp>

#include "kernels/dispatch.hpp"
#include "ops/internal.hpp"
#include "tape/tape.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/fold.cpp"
#include <hwy/foreach_target.h>

#include "kernels/reduce-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

struct BelowOne {
  static constexpr std::size_t arity = 1;
  static HWY_INLINE auto value(auto x) { return where(x < 1, x, 0); }
};

using SumBelowOne = Reduction<Adding, BelowOne, false>;
using Sum = Reduction<Adding, Itself, true>;
using Amax = Reduction<Maximizing, Itself, true>;

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::detail {
namespace {

/// `reduced` with the reduced axes back in place, so that it broadcasts against the operand.
Tensor aligned(const Tensor& reduced, const Backward& at) {
  return reshaped(reduced, reduced_shape(at.operands[0].shape(), at.attributes.axes, Dims::keep));
}

std::optional<Tensor> pull_back_sum(const Backward& at, std::size_t /*operand*/) {
  return broadcast(aligned(at.adjoint, at), at.operands[0].shape());
}

/// `route` gives each tie one half and the rest zero, so dividing by the halves shares equally.
std::optional<Tensor> pull_back_amax(const Backward& at, std::size_t /*operand*/) {
  const Tensor& x = at.operands[0];
  const Tensor largest = aligned(at.result, at);
  const Tensor halves = fold(ops::sum, route(1, x, largest), at.attributes.axes, Dims::keep);
  return route(chain(aligned(at.adjoint, at), 1 / halves), x, largest);
}

}  // namespace

Shape reduced_shape(const Shape& shape, AxisSet axes, Dims dims) {
  Shape result;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!contains(axes, axis)) {
      result.push_back(shape[axis]);
    } else if (dims == Dims::keep) {
      result.push_back(1);
    }
  }
  return result;
}

Tensor fold(const Op& op, Tensor x, AxisSet axes, Dims dims) {
  if (axes == 0 && op.merge == &op) {  // then a lone element is its own result
    return x;
  }
  const Node& node = node_of(x);
  return record(op, node.dtype, reduced_shape(node.shape, axes, dims), {std::move(x)},
                {.axes = axes});
}

Tensor sum_to(Tensor x, const Shape& shape) {
  const Shape& from = x.shape();
  const std::size_t added = from.size() - shape.size();
  AxisSet axes = 0;
  for (std::size_t axis = 0; axis < from.size(); ++axis) {
    if (from[axis] != (axis < added ? 1 : shape[axis - added])) {
      axes |= AxisSet{1} << axis;
    }
  }
  const Dims dims = reduced_shape(from, axes, Dims::drop) == shape ? Dims::drop : Dims::keep;
  return reshaped(fold(ops::sum, std::move(x), axes, dims), shape);
}

}  // namespace switchback::detail

namespace switchback::ops {
using namespace detail;

constexpr Op sum{.name = "sum",
                 .kind = OpKind::reduce,
                 .merge = &sum,
                 .find_kernel = SWITCHBACK_KERNEL_FINDER(Sum),
                 .pullback = pull_back_sum};

constexpr Op amax{.name = "amax",
                  .kind = OpKind::reduce,
                  .flow = Flow::selects,
                  .identity = -std::numeric_limits<double>::infinity(),
                  .merge = &amax,
                  .find_kernel = SWITCHBACK_KERNEL_FINDER(Amax),
                  .pullback = pull_back_amax};

constexpr Op sum_below_one{.name = "sum_below_one",
                           .kind = OpKind::reduce,
                           .merge = &sum,
                           .find_kernel = SWITCHBACK_KERNEL_FINDER(SumBelowOne)};

const Registration registration{&sum, &amax, &sum_below_one};

}  // namespace switchback::ops
#endif
