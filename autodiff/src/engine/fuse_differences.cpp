#include "engine/fuse_differences.hpp"

#include <algorithm>
#include <optional>
#include <switchback/engine/basic_ops.hpp>

#include "engine/fused_ops.hpp"

namespace switchback::detail {
namespace {

/// How an instruction would take in a difference.
struct Fusion {
  const Op* op;
  ValueId difference;
  ValueId other;  ///< `none` if there is no other operand
};

/// The operation that does the work of `op` with a difference as operand `k`, or null.
const Op* with_difference(const Op* op, std::size_t k) {
  if (op == &ops::multiply) {
    return &ops::scaled_difference;
  }
  if (op == &ops::divide && k == 0) {
    return &ops::divided_difference;
  }
  if (op == &ops::chain && k == 1) {
    return &ops::chained_difference;
  }
  return op == &ops::sum_of_chains && k == 1 ? &ops::sum_of_chained_differences : nullptr;
}

bool is_difference(const Instruction& instruction) {
  return instruction.op == &ops::subtract && is_floating(instruction.dtype);
}

std::optional<Fusion> fusion_for(const Graph& graph, const Instruction& user) {
  if (user.op == &ops::sum_of_squares && is_difference(graph[user.operands[0]])) {
    return Fusion{&ops::sum_of_squared_differences, user.operands[0], none};
  }
  for (std::size_t k = 0; k < 2 && user.operands.size() == 2; ++k) {
    const ValueId id = user.operands[k];
    const ValueId other = user.operands[1 - k];
    // A difference that is broadcast is cheaper on its own.
    const Op* op = with_difference(user.op, k);
    if (op != nullptr && is_difference(graph[id]) &&
        broadcast_shapes(graph[id].shape, graph[other].shape) == graph[id].shape) {
      return Fusion{op, id, other};
    }
  }
  return std::nullopt;
}

/// Each use reads two arrays where it read one, unless one of the two is small.
bool is_cheap_to_repeat(const Graph& graph, const Instruction& difference, std::size_t users) {
  return users <= 2 || std::ranges::any_of(difference.operands, [&](ValueId operand) {
           return graph[operand].size() < difference.size();
         });
}

}  // namespace

void fuse_differences(Graph& graph) {
  const std::vector<std::size_t> uses = graph.use_counts();
  std::vector<std::size_t> users(graph.size());
  std::vector<std::pair<ValueId, Fusion>> fusions;
  for (ValueId id = 0; id < graph.size(); ++id) {
    if (const std::optional<Fusion> fusion = fusion_for(graph, graph[id])) {
      ++users[fusion->difference];
      fusions.emplace_back(id, *fusion);
    }
  }
  for (const auto& [id, fusion] : fusions) {
    const Instruction& difference = graph[fusion.difference];
    if (users[fusion.difference] == uses[fusion.difference] &&
        is_cheap_to_repeat(graph, difference, users[fusion.difference])) {
      Instruction& user = graph.instructions[id];
      user.op = fusion.op;
      user.operands = difference.operands;
      if (fusion.other != none) {
        user.operands.push_back(fusion.other);
      }
    }
  }
}

}  // namespace switchback::detail
