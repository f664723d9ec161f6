#include "engine/absorb_negations.hpp"

#include <algorithm>
#include <switchback/engine/basic_ops.hpp>

namespace switchback::detail {
namespace {

class Absorber {
 public:
  explicit Absorber(Graph graph)
      : graph_(std::move(graph)),
        uses_(graph_.use_counts()),
        negated_factor_(graph_.size(), none),
        is_absorbed_(graph_.size()) {}

  Graph run() && {
    for (ValueId id = 0; id < graph_.size(); ++id) {
      is_absorbed_[id] = graph_[id].op == &ops::negate && absorb_into(graph_[id].operands[0]);
    }
    return std::ranges::contains(is_absorbed_, true) ? rebuilt() : std::move(graph_);
  }

 private:
  /// Or a quotient, with no other use.
  [[nodiscard]] bool is_own_product(ValueId id) const {
    const Op* op = graph_[id].op;
    return (op == &ops::multiply || op == &ops::chain || op == &ops::divide) && uses_[id] == 1;
  }

  bool absorb_into(ValueId id) {
    while (is_own_product(id)) {
      const Instruction& product = graph_[id];
      for (std::size_t k = 0; k < 2; ++k) {
        if (graph_[product.operands[k]].size() < product.size()) {
          negated_factor_[id] = k;
          return true;
        }
      }
      id = product.operands[is_own_product(product.operands[0]) ? 0 : 1];
    }
    return false;
  }

  Graph rebuilt() {
    Graph result{.instructions = {}, .outputs = graph_.outputs, .input_count = graph_.input_count};
    const auto append = [&](Instruction instruction) {
      result.instructions.push_back(std::move(instruction));
      return result.size() - 1;
    };
    std::vector<ValueId> new_ids;
    for (ValueId id = 0; id < graph_.size(); ++id) {
      Instruction& instruction = graph_.instructions[id];
      renumber(instruction.operands, new_ids);
      if (negated_factor_[id] != none) {
        ValueId& factor = instruction.operands[negated_factor_[id]];
        factor = append({&ops::negate, instruction.dtype, result[factor].shape, {factor}});
      }
      new_ids.push_back(is_absorbed_[id] ? instruction.operands[0]
                                         : append(std::move(instruction)));
    }
    renumber(result.outputs, new_ids);
    return result;
  }

  Graph graph_;
  std::vector<std::size_t> uses_;
  std::vector<std::size_t> negated_factor_;  ///< which operand of a product takes a negation
  std::vector<bool> is_absorbed_;
};

}  // namespace

Graph absorb_negations(Graph graph) {
  return Absorber(std::move(graph)).run();
}

}  // namespace switchback::detail
