// The engine's threads and those of the BLAS both spin for a while after their work. Taking turns
// quickly would make each wait for cores that the other holds.
#pragma once

#include <algorithm>

#include "engine/graph.hpp"

namespace switchback::detail {

/// The `cost` that marks a whole operation which calls BLAS or LAPACK on its first operand.
inline constexpr unsigned blas_cost = std::numeric_limits<unsigned>::max();

/// Whether the graph has such an operation that is large enough to wake the threads of the BLAS.
inline bool factors_on_threads(const Graph& graph) {
  constexpr std::size_t threaded_side = 64;
  return std::ranges::any_of(graph.instructions, [&](const Instruction& instruction) {
    if (instruction.op->cost != blas_cost) {
      return false;
    }
    const Shape& matrices = graph[instruction.operands[0]].shape;
    return std::min(matrices.back(), matrices[matrices.size() - 2]) >= threaded_side;
  });
}

}  // namespace switchback::detail
