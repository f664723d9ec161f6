#include "engine/fuse_pairs.hpp"

#include <switchback/engine/basic_ops.hpp>

#include "engine/fused_ops.hpp"

namespace switchback::detail {
namespace {

class Fuser {
 public:
  explicit Fuser(const Graph& graph)
      : graph_(graph), uses_(graph.use_counts()), sums_(graph.size()), is_total_(graph.size()) {
    for (ValueId id = 0; id < graph.size(); ++id) {
      const auto& [op, dtype, shape, operands, attributes] = graph[id];
      if (op == &ops::sum) {
        ++sums_[operands[0]];
      }
      is_total_[id] = op->kind == OpKind::pad || op->kind == OpKind::scatter ||
                      (op == &ops::add && (is_total_[operands[0]] || is_total_[operands[1]]));
    }
  }

  void fuse_into(Instruction& user) const {
    if (user.op == &ops::sum) {
      into_sum(user);
    } else if (user.kind() == OpKind::map) {
      into_map(user);
    } else if (user.kind() == OpKind::scatter) {
      into_scatter(user);
    }
  }

 private:
  /// Forming the terms again in each sum is cheaper than storing them.
  void into_sum(Instruction& sum) const {
    const ValueId id = sum.operands[0];
    const Op* summed = summed_form(*graph_[id].op);
    if (summed != nullptr && is_floating(sum.dtype) && uses_[id] == sums_[id]) {
      sum.op = summed;
      sum.operands = graph_[id].operands;
    }
  }

  [[nodiscard]] bool fits(const Composition& pair, const Instruction& user) const {
    if (user.op != pair.outer) {
      return false;
    }
    const ValueId id = user.operands[pair.position];
    const Instruction& inner = graph_[id];
    const bool adds_to_total = user.op == &ops::add && is_total_[user.operands[1 - pair.position]];
    // What is broadcast is cheaper on its own.
    return inner.op == pair.inner && uses_[id] == 1 && inner.shape == user.shape &&
           is_floating(inner.dtype) && !adds_to_total && !is_total_[id];
  }

  void into_map(Instruction& user) const {
    const std::span pairs = compositions();
    const auto pair = std::ranges::find_if(pairs, [&](auto& each) { return fits(each, user); });
    if (pair == pairs.end()) {
      return;
    }
    SmallVector<ValueId> operands = graph_[user.operands[pair->position]].operands;
    if (user.operands.size() == 2) {
      operands.push_back(user.operands[1 - pair->position]);
    }
    user.op = pair->fused;
    user.operands = std::move(operands);
  }

  void into_scatter(Instruction& scatter) const {
    const Instruction& rows = graph_[scatter.operands[0]];
    if (rows.op != &ops::chain || uses_[scatter.operands[0]] != 1) {
      return;
    }
    Shape column = Shape::repeat(rows.shape.size(), 1);
    column[0] = rows.shape[0];
    if (graph_[rows.operands[0]].shape == column && graph_[rows.operands[1]].shape == rows.shape) {
      scatter.op = &ops::scatter_of_chains;
      scatter.operands = {rows.operands[1], scatter.operands[1], rows.operands[0]};
    }
  }

  const Graph& graph_;
  std::vector<std::size_t> uses_;
  std::vector<std::size_t> sums_;  ///< how many of each value's uses are sums
  /// Whether windows or scatters add into the value in place. Further terms should do so too.
  std::vector<bool> is_total_;
};

}  // namespace

void fuse_pairs(Graph& graph) {
  const Fuser fuser(graph);
  // Latest first, so that a sum takes its product before that takes another.
  for (ValueId id = graph.size(); id-- > 0;) {
    fuser.fuse_into(graph.instructions[id]);
  }
}

}  // namespace switchback::detail
