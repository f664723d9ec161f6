// The engine's threads and those of the BLAS both spin for a while after their work. Taking turns
// quickly would make each wait for cores that the other holds.
#pragma once

#include <algorithm>

#include "engine/graph.hpp"

namespace switchback::detail {

/// The `cost` that marks a whole operation which calls BLAS or LAPACK on its first operand.
inline constexpr unsigned blas_cost = std::numeric_limits<unsigned>::max();
/// The same for a triangular solve, which the BLAS runs on one thread if there is one column.
inline constexpr unsigned blas_solve_cost = blas_cost - 1;

/// Whether the graph has such an operation that is large enough to wake the threads of the BLAS.
inline bool factors_on_threads(const Graph& graph) {
  constexpr std::size_t threaded_side = 64;
  return std::ranges::any_of(graph.instructions, [&](const Instruction& instruction) {
    if (instruction.op->cost < blas_solve_cost) {
      return false;
    }
    const Instruction& matrices = graph[instruction.operands[0]];
    const Shape& shape = matrices.shape;
    const bool solves_for_vectors = instruction.op->cost == blas_solve_cost &&
                                    instruction.size() * shape.back() == matrices.size();
    return !solves_for_vectors && std::min(shape.back(), shape[shape.size() - 2]) >= threaded_side;
  });
}

}  // namespace switchback::detail
