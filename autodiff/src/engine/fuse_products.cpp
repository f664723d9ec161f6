#include "engine/fuse_products.hpp"

#include <switchback/engine/basic_ops.hpp>

#include "engine/fused_ops.hpp"

namespace switchback::detail {
namespace {

class Fuser {
 public:
  explicit Fuser(const Graph& graph)
      : graph_(graph), uses_(graph.use_counts()), sums_(graph.size()) {
    for (const Instruction& instruction : graph.instructions) {
      if (instruction.op == &ops::sum) {
        ++sums_[instruction.operands[0]];
      }
    }
  }

  void fuse_into(Instruction& user) const {
    if (user.op == &ops::sum) {
      into_sum(user);
    } else if (user.op == &ops::add || user.op == &ops::subtract) {
      into_addition(user);
    } else if (user.op == &ops::chain) {
      into_chain(user);
    } else if (user.op == &ops::multiply) {
      into_product(user);
    }
  }

 private:
  [[nodiscard]] bool is_product(ValueId id) const {
    const Op* op = graph_[id].op;
    return is_floating(graph_[id].dtype) &&
           (op == &ops::multiply || op == &ops::square || op == &ops::chain);
  }

  /// A product that is broadcast is cheaper on its own.
  [[nodiscard]] bool fits(ValueId id, const Instruction& user) const {
    return uses_[id] == 1 && is_product(id) && graph_[id].shape == user.shape;
  }

  /// Multiplying again in each sum is cheaper than storing the product.
  void into_sum(Instruction& sum) const {
    if (const ValueId id = sum.operands[0]; is_product(id) && uses_[id] == sums_[id]) {
      const Instruction& term = graph_[id];
      sum.op = term.op == &ops::chain ? &ops::sum_of_chains : &ops::sum_of_products;
      sum.operands = {term.operands[0], term.operands.back()};
    }
  }

  void into_addition(Instruction& addition) const {
    const bool adds = addition.op == &ops::add;
    const bool swaps = adds && !fits(addition.operands[1], addition);
    const ValueId product = addition.operands[swaps ? 0 : 1];
    const ValueId other = addition.operands[swaps ? 1 : 0];
    if (fits(product, addition)) {
      const Instruction& term = graph_[product];
      if (term.op == &ops::chain) {
        addition.op = adds ? &ops::add_chain : &ops::subtract_chain;
      } else {
        addition.op = adds ? &ops::add_product : &ops::subtract_product;
      }
      addition.operands = {other, term.operands[0], term.operands.back()};
    }
  }

  void into_chain(Instruction& chain) const {
    if (fits(chain.operands[0], chain)) {
      const Instruction& adjoint = graph_[chain.operands[0]];
      chain.op = adjoint.op == &ops::chain ? &ops::double_chain : &ops::chain_product;
      chain.operands = {adjoint.operands[0], adjoint.operands.back(), chain.operands[1]};
    }
  }

  void into_product(Instruction& product) const {
    for (const std::size_t k : {0, 1}) {
      const Instruction& factor = graph_[product.operands[k]];
      if (fits(product.operands[k], product) && factor.op != &ops::chain) {
        product.op = &ops::triple_product;
        product.operands = {factor.operands[0], factor.operands.back(), product.operands[1 - k]};
        return;
      }
    }
  }

  const Graph& graph_;
  std::vector<std::size_t> uses_;
  std::vector<std::size_t> sums_;  ///< how many of each value's uses are sums
};

}  // namespace

void fuse_products(Graph& graph) {
  const Fuser fuser(graph);
  // Latest first, so that a sum takes its product before that takes another.
  for (ValueId id = graph.size(); id-- > 0;) {
    fuser.fuse_into(graph.instructions[id]);
  }
}

}  // namespace switchback::detail
