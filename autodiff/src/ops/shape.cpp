#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <numeric>
#include <switchback/engine/basic_ops.hpp>
#include <switchback/error.hpp>
#include <switchback/ops/shape.hpp>

#include "ops/axes.hpp"
#include "ops/internal.hpp"
#include "ops/window.hpp"
#include "tape/node_pool.hpp"
#include "tape/tape.hpp"

namespace switchback {

namespace ops {
using namespace detail;

constexpr Op broadcast{.name = "broadcast",
                       .kind = OpKind::broadcast,
                       .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                         return at.adjoint;  // the sweep sums it to the operand's shape
                       }};

constexpr Op reshape{.name = "reshape",
                     .kind = OpKind::reshape,
                     .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                       return reshaped(at.adjoint, at.operands[0].shape());
                     }};

constexpr Op transpose{.name = "transpose",
                       .kind = OpKind::swap_axes,
                       .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                         const std::uint64_t axes = at.attributes.axes;
                         return swap_axes(at.adjoint,
                                          static_cast<std::size_t>(std::countr_zero(axes)),
                                          static_cast<std::size_t>(std::bit_width(axes) - 1));
                       }};

const Registration registration{&broadcast, &reshape, &transpose};

}  // namespace ops

namespace {

std::string listed(const Integers& numbers) {
  return fmt::format("({})", fmt::join(numbers.begin(), numbers.end(), ", "));
}

/// `wanted` with its -1 worked out, if it can hold `size` elements.
std::optional<Shape> fitted_shape(const Integers& wanted, std::size_t size) {
  if (std::ranges::count(wanted, -1) > 1 ||
      std::ranges::any_of(wanted, [](std::int64_t extent) { return extent < -1; })) {
    return std::nullopt;
  }
  Shape shape(wanted);
  const auto open = static_cast<std::size_t>(std::ranges::find(wanted, -1) - wanted.begin());
  if (open < shape.size()) {
    shape[open] = 1;
    const std::size_t rest = element_count(shape);
    if (rest == 0) {
      return std::nullopt;
    }
    shape[open] = size / rest;
  }
  return element_count(shape) == size ? std::optional(shape) : std::nullopt;
}

Tensor flipped(Tensor x, detail::AxisSet axes) {
  for (std::size_t axis = 0; axis < x.dimension(); ++axis) {
    const std::size_t extent = x.shape()[axis];
    if (detail::contains(axes, axis) && extent > 1) {
      x = detail::cut(std::move(x), axis, {static_cast<std::int64_t>(extent) - 1, -1, extent});
    }
  }
  return x;
}

}  // namespace

std::size_t detail::resolve_axis(std::string_view operation, std::int64_t axis, const Shape& shape,
                                 std::size_t rank) {
  const auto count = static_cast<std::int64_t>(rank);
  if (axis < -count || axis >= count) {
    throw Error(fmt::format("{}: axis {} is out of range for the shape {}. {}", operation, axis,
                            to_string(shape),
                            rank == 0 ? "A single number has no axes."
                                      : fmt::format("Use {} to {}.", -count, count - 1)));
  }
  return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

Tensor detail::reshaped(Tensor x, Shape shape) {
  const Node& source = node_of(x);
  if (source.shape == shape) {
    return x;
  }
  // Inside a recording the link must stay: a plan knows its inputs by their nodes.
  if (Tape::of_this_thread().depth() == 0 && source.recorder() == nullptr &&
      source.elements() != nullptr) {
    Tensor result = TensorAccess::adopt(new_node(source.dtype, shape, source.size));
    node_of(result).share_elements(source);
    return result;
  }
  return record(ops::reshape, source.dtype, shape, {std::move(x)});
}

Tensor detail::swap_axes(Tensor x, std::size_t first, std::size_t second) {
  Shape shape = x.shape();
  std::swap(shape[first], shape[second]);
  const DType dtype = x.dtype();
  return record(ops::transpose, dtype, shape, {std::move(x)},
                {.axes = std::uint64_t{1} << first | std::uint64_t{1} << second});
}

Tensor reshape(Tensor x, const Integers& shape) {
  std::optional<Shape> fitted = fitted_shape(shape, x.size());
  if (!fitted) {
    throw Error(
        fmt::format("reshape: the shape {} has {} elements, which do not make the shape {}. The "
                    "extents must multiply to that number; one of them may be -1.",
                    to_string(x.shape()), x.size(), listed(shape)));
  }
  return detail::reshaped(std::move(x), std::move(*fitted));
}

Tensor flatten(Tensor x) {
  const std::size_t size = x.size();
  return detail::reshaped(std::move(x), {size});
}

Tensor squeeze(Tensor x) {
  Shape shape;
  std::ranges::remove_copy(x.shape(), std::back_inserter(shape), 1);
  return detail::reshaped(std::move(x), std::move(shape));
}

Tensor squeeze(Tensor x, const Integers& axes) {
  const detail::AxisSet set = detail::resolve_axes("squeeze", axes, x.shape());
  if (element_count(detail::group_shape(x.shape(), set)) != 1) {
    throw Error(fmt::format(
        "squeeze: the axes {} of the shape {} do not all have extent 1. Use view to take a part.",
        listed(axes), to_string(x.shape())));
  }
  Shape shape = detail::reduced_shape(x.shape(), set, Dims::drop);
  return detail::reshaped(std::move(x), std::move(shape));
}

Tensor flip(Tensor x) {
  return flipped(std::move(x), ~detail::AxisSet{0});
}

Tensor flip(Tensor x, const Integers& axes) {
  const detail::AxisSet set = detail::resolve_axes("flip", axes, x.shape());
  return flipped(std::move(x), set);
}

Tensor expand_dims(Tensor x, Integer axis) {
  Shape shape = x.shape();
  shape.insert(detail::resolve_axis("expand_dims", axis.value, shape, shape.size() + 1), 1);
  return detail::reshaped(std::move(x), std::move(shape));
}

Tensor transpose(Tensor x) {
  const std::size_t rank = x.dimension();
  for (std::size_t axis = 0; axis < rank / 2; ++axis) {
    x = detail::swap_axes(std::move(x), axis, rank - 1 - axis);
  }
  return x;
}

Tensor transpose(Tensor x, const Integers& order) {
  const std::size_t rank = x.dimension();
  Shape wanted;
  for (const std::int64_t axis : order) {
    wanted.push_back(detail::resolve_axis("transpose", axis, x.shape(), rank));
  }
  Shape present = Shape::repeat(rank, 0);
  std::ranges::iota(present, 0);
  if (!std::ranges::is_permutation(wanted, present)) {
    throw Error(fmt::format("transpose: the order {} must name each axis of the shape {} once.",
                            listed(order), to_string(x.shape())));
  }
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const auto from =
        static_cast<std::size_t>(std::ranges::find(present, wanted[axis]) - present.begin());
    if (from != axis) {
      std::swap(present[axis], present[from]);
      x = detail::swap_axes(std::move(x), axis, from);
    }
  }
  return x;
}

Tensor broadcast(Tensor x, Shape shape) {
  if (x.shape() == shape) {
    return x;
  }
  if (broadcast_shapes(x.shape(), shape) != shape) {
    throw Error(
        fmt::format("broadcast: the shape {} cannot be repeated to fill {}. Counting from the last "
                    "axis, each extent must be 1 or the one asked for.",
                    to_string(x.shape()), to_string(shape)));
  }
  const DType dtype = x.dtype();
  return detail::record(ops::broadcast, dtype, shape, {std::move(x)});
}

}  // namespace switchback
