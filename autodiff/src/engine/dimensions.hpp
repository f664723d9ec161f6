// An instruction as a nest of loops. Tiling, layout and kernel calls are all decided from this.
#pragma once

#include "engine/graph.hpp"

namespace switchback::detail {

/// One loop, and the axis that it indexes in the result and in each operand. An operand with `none`
/// is repeated, and a result with `none` is reduced into.
struct Dimension {
  std::size_t extent = 1;
  PerArray<std::size_t> axis = {none, none, none, none};
  /// Whether a slice or a pad runs along it, so that the operand's index is not the result's.
  bool shifted = false;
};

using Dimensions = SmallVector<Dimension>;

/// The loops of an instruction, outermost first, without those of extent 1. A gather, a scatter and
/// a reshape that merges axes list only the loop over rows. A product ends with rows, columns, sum.
Dimensions dimensions(const Graph& graph, const Instruction& instruction);

/// How many elements the instruction visits.
double visits(const Graph& graph, const Instruction& instruction);

/// Whether the shapes differ only in axes of extent 1.
bool differ_by_unit_axes(const Shape& from, const Shape& to);

/// Whether the instruction is a reshape that merges or splits axes, which takes row-major elements.
bool regroups(const Graph& graph, const Instruction& instruction);

/// Whether a matrix product is so large in every direction that packing its operands pays.
bool is_large_product(const Dimensions& loops);

/// The axis that a slice or a pad runs along.
std::size_t sliced_axis(const Attributes& attributes);

}  // namespace switchback::detail
