// From a trace to a plan's signature, its graph and its arrays.
#include <bit>
#include <cstring>
#include <switchback/error.hpp>

#include "tape/trace.hpp"

namespace switchback::detail {
namespace {

Instruction leaf_instruction(const Node& node, const InputNumbers& inputs) {
  Instruction leaf{&input_op, node.dtype, node.shape};
  if (const auto input = inputs.find(&node); input != inputs.end()) {
    leaf.attributes.parameter = static_cast<std::int64_t>(input->second);
  } else if (node.size == 1 && node.recorder() == nullptr) {
    leaf.op = &literal_op;
    std::memcpy(&leaf.attributes.parameter, node.elements(), node.bytes());
  } else {
    throw Error("internal error: a derivative rule used a value that is not among its operands");
  }
  return leaf;
}

}  // namespace

Signature& Trace::signature(std::span<const Slot> outputs, Purpose purpose) {
  if (memory_->structure_words == 0) {
    write_structure();
  }
  Signature& words = memory_->signature;
  words.resize(memory_->structure_words);
  words.push_back(outputs.size() << 16U | static_cast<std::uint64_t>(purpose) << 8U |
                  static_cast<std::uint64_t>(current_engine()));
  for (const Slot output : outputs) {
    words.push_back(output);
  }
  return words;
}

void Trace::write_structure() {
  Signature& words = memory_->signature;
  words.assign(1, memory_->entries.size());
  for (const auto& [node, operands, arity, is_input, target] : memory_->entries) {
    words.push_back(static_cast<std::uint64_t>(node->dtype) | std::uint64_t{arity} << 8U |
                    (is_input ? 1U << 16U : 0U) | static_cast<std::uint64_t>(target) << 17U |
                    node->shape.size() << 24U | std::uint64_t{operands[0]} << 32U);
    for (const std::size_t extent : node->shape) {
      words.push_back(extent);
    }
    if (arity != 0) {
      words.push_back(std::bit_cast<std::uintptr_t>(node->op));
      words.push_back(operands[1] | std::uint64_t{operands[2]} << 32U);
      if (node->op->kind != OpKind::map) {
        words.push_back(node->attributes.axes);
        words.push_back(static_cast<std::uint64_t>(node->attributes.parameter));
      }
    }
  }
  memory_->structure_words = words.size();
}

Graph Trace::graph(std::span<const Slot> outputs, const InputNumbers& inputs) const {
  Graph graph{.instructions = {},
              .outputs = {outputs.begin(), outputs.end()},
              .input_count = inputs.size()};
  graph.instructions.reserve(memory_->entries.size());
  for (const auto& [node, operands, arity, is_input, target] : memory_->entries) {
    graph.instructions.push_back(is_input ? leaf_instruction(*node, inputs)
                                          : Instruction{node->op, node->dtype, node->shape,
                                                        std::span(operands.data(), arity),
                                                        node->attributes});
  }
  return graph;
}

InputNumbers Trace::input_numbers() const {
  InputNumbers numbers;
  for (std::size_t number = 0; number < memory_->inputs.size(); ++number) {
    numbers.emplace(memory_->entries[memory_->inputs[number]].node, number);
  }
  return numbers;
}

std::span<Tensor> Trace::run(const Plan& plan) {
  std::vector<const void*>& arrays = memory_->arrays;
  arrays.clear();
  for (const Slot input : memory_->inputs) {
    arrays.push_back(memory_->entries[input].node->elements());
  }
  std::vector<Tensor>& outputs = memory_->outputs;
  for (const auto& [dtype, shape] : plan.outputs) {
    void* elements = nullptr;
    outputs.push_back(TensorAccess::allocate(dtype, shape, elements));
    arrays.push_back(elements);
  }
  detail::run(plan, arrays);
  return outputs;
}

}  // namespace switchback::detail
