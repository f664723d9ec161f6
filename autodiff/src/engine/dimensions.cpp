#include "engine/dimensions.hpp"

#include <algorithm>
#include <bit>

namespace switchback::detail {
namespace {

void append(Dimensions& loops, const Dimension& loop) {
  if (loop.extent != 1) {
    loops.push_back(loop);
  }
}

/// The axis among the first `rank` of `shape` that broadcasting pairs with the axis `from_end`
/// places before the end.
std::size_t paired_axis(const Shape& shape, std::size_t rank, std::size_t from_end) {
  return from_end <= rank && shape[rank - from_end] != 1 ? rank - from_end : none;
}

Dimensions elementwise(const Graph& graph, const Instruction& instruction, const Shape& extents) {
  Dimensions loops;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    Dimension loop{.extent = extents[axis], .axis = {axis, none, none, none}};
    for (std::size_t k = 0; k < instruction.operands.size(); ++k) {
      const Shape& shape = graph[instruction.operands[k]].shape;
      loop.axis[k + 1] = paired_axis(shape, shape.size(), extents.size() - axis);
    }
    append(loops, loop);
  }
  return loops;
}

Dimensions reduction(const Graph& graph, const Instruction& instruction) {
  Shape extents;
  for (const ValueId operand : instruction.operands) {
    extents = broadcast_shapes(extents, graph[operand].shape).value();
  }
  const std::uint64_t reduced = instruction.attributes.axes;
  const bool drops_axes = instruction.shape.size() != extents.size();
  Dimensions loops = elementwise(graph, instruction, extents);
  for (Dimension& loop : loops) {
    const std::uint64_t bit = std::uint64_t{1} << loop.axis[0];
    if ((reduced & bit) != 0) {
      loop.axis[0] = none;
    } else if (drops_axes) {
      loop.axis[0] -= static_cast<std::size_t>(std::popcount(reduced & (bit - 1)));
    }
  }
  return loops;
}

Dimensions product(const Shape& result, const Shape& a, const Shape& b) {
  const bool has_rows = a.size() > 1;
  const bool has_columns = b.size() > 1;
  const std::size_t a_batch = has_rows ? a.size() - 2 : 0;
  const std::size_t b_batch = has_columns ? b.size() - 2 : 0;
  const std::size_t batch = std::max(a_batch, b_batch);
  Dimensions loops;
  for (std::size_t axis = 0; axis < batch; ++axis) {
    append(loops, {result[axis],
                   {axis, paired_axis(a, a_batch, batch - axis),
                    paired_axis(b, b_batch, batch - axis), none}});
  }
  if (has_rows) {
    append(loops, {a[a_batch], {batch, a_batch, none, none}});
  }
  if (has_columns) {
    append(loops, {b.back(), {result.size() - 1, none, b.size() - 1, none}});
  }
  append(loops, {a.back(), {none, a.size() - 1, b_batch, none}});
  return loops;
}

Dimensions reshaping(const Shape& from, const Shape& to) {
  Dimensions loops;
  if (differ_by_unit_axes(from, to)) {
    std::size_t source = 0;
    for (std::size_t axis = 0; axis < to.size(); ++axis) {
      if (to[axis] != 1) {
        while (from[source] == 1) {
          ++source;
        }
        loops.push_back({to[axis], {axis, source++, none, none}});
      }
    }
  } else if (from[0] == to[0]) {
    append(loops, {to[0], {0, 0, none, none}});
  }
  return loops;
}

Dimensions swapping(const Instruction& instruction) {
  const std::uint64_t axes = instruction.attributes.axes;
  const auto first = static_cast<std::size_t>(std::countr_zero(axes));
  const auto second = static_cast<std::size_t>(std::bit_width(axes) - 1);
  Dimensions loops;
  for (std::size_t axis = 0; axis < instruction.shape.size(); ++axis) {
    const bool is_swapped = axis == first || axis == second;
    append(loops, {instruction.shape[axis],
                   {axis, is_swapped ? first + second - axis : axis, none, none}});
  }
  return loops;
}

Dimensions window(const Shape& extents, const Attributes& attributes) {
  Dimensions loops;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    append(loops, {extents[axis], {axis, axis, none, none}, axis == sliced_axis(attributes)});
  }
  return loops;
}

Shape without_unit_axes(const Shape& shape) {
  Shape result;
  for (const std::size_t extent : shape) {
    if (extent != 1) {
      result.push_back(extent);
    }
  }
  return result;
}

}  // namespace

Dimensions dimensions(const Graph& graph, const Instruction& instruction) {
  const auto operand = [&](std::size_t k) -> const Shape& {
    return graph[instruction.operands[k]].shape;
  };
  Dimensions loops;
  switch (instruction.kind()) {
    case OpKind::reshape:
      return reshaping(operand(0), instruction.shape);
    case OpKind::swap_axes:
      return swapping(instruction);
    case OpKind::slice:
      return window(instruction.shape, instruction.attributes);
    case OpKind::pad:
      return window(operand(0), instruction.attributes);
    case OpKind::reduce:
      return reduction(graph, instruction);
    case OpKind::matmul:
      return product(instruction.shape, operand(0), operand(1));
    case OpKind::gather:
      append(loops, {operand(1)[0], {0, none, 0, none}});
      return loops;
    case OpKind::scatter:
      append(loops, {operand(1)[0], {none, 0, 0, instruction.operands.size() == 3 ? 0 : none}});
      return loops;
    case OpKind::whole:
      return loops;
    default:
      return elementwise(graph, instruction, instruction.shape);
  }
}

double visits(const Graph& graph, const Instruction& instruction) {
  switch (instruction.kind()) {
    case OpKind::pad:
    case OpKind::scatter:
      return static_cast<double>(graph[instruction.operands[0]].size());
    case OpKind::reduce:
    case OpKind::matmul: {
      double count = 1;
      for (const Dimension& loop : dimensions(graph, instruction)) {
        count *= static_cast<double>(loop.extent);
      }
      return count;
    }
    default:
      return static_cast<double>(instruction.size());
  }
}

bool differ_by_unit_axes(const Shape& from, const Shape& to) {
  return without_unit_axes(from) == without_unit_axes(to);
}

bool regroups(const Graph& graph, const Instruction& instruction) {
  return instruction.kind() == OpKind::reshape &&
         !differ_by_unit_axes(graph[instruction.operands[0]].shape, instruction.shape);
}

bool is_large_product(const Dimensions& loops) {
  constexpr std::size_t min_extent = 48;
  constexpr double min_multiplications = 0x1p21;
  if (loops.size() < 3) {
    return false;
  }
  const std::span<const Dimension> last(loops.end() - 3, 3);
  double multiplications = 1;
  for (const Dimension& loop : last) {
    multiplications *= static_cast<double>(loop.extent < min_extent ? 0 : loop.extent);
  }
  return last[0].axis[2] == none && last[1].axis[1] == none && last[2].axis[0] == none &&
         multiplications >= min_multiplications;
}

std::size_t sliced_axis(const Attributes& attributes) {
  return static_cast<std::size_t>(std::countr_zero(attributes.axes));
}

}  // namespace switchback::detail
