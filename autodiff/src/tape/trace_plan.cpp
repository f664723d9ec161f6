// From a trace to a plan's signature, its graph and its arrays.
#include <bit>
#include <cstring>
#include <switchback/error.hpp>

#include "tape/trace.hpp"

namespace switchback::detail {
namespace {

Instruction leaf_instruction(const Node& node, std::size_t input) {
  Instruction leaf{&input_op, node.dtype, node.shape};
  if (input != none) {
    leaf.attributes.parameter = static_cast<std::int64_t>(input);
  } else if (node.size == 1 && node.recorder() == nullptr) {
    leaf.op = &literal_op;
    std::memcpy(&leaf.attributes.parameter, node.elements(), node.bytes());
  } else {
    throw Error("internal error: a derivative rule used a value that is not among its operands");
  }
  return leaf;
}

}  // namespace

const Signature& Trace::signature(std::span<const Slot> outputs, std::uint64_t purpose) {
  if (memory_->structure_words == 0) {
    write_structure();
  }
  Signature& words = memory_->signature;
  words.resize(memory_->structure_words);
  for (const Slot output : outputs) {
    words.push_back(output);
  }
  words.push_back(outputs.size() << 8U | static_cast<std::uint64_t>(current_engine()));
  words.push_back(purpose);
  return words;
}

void Trace::write_structure() {
  Signature& words = memory_->signature;
  words.clear();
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

Graph Trace::graph(std::span<const Slot> outputs, std::size_t input_count,
                   const std::function<std::size_t(const Node&)>& input_of) const {
  Graph graph{
      .instructions = {}, .outputs = {outputs.begin(), outputs.end()}, .input_count = input_count};
  graph.instructions.reserve(memory_->entries.size());
  for (const auto& [node, operands, arity, is_input, target] : memory_->entries) {
    graph.instructions.push_back(is_input ? leaf_instruction(*node, input_of(*node))
                                          : Instruction{node->op, node->dtype, node->shape,
                                                        std::span(operands.data(), arity),
                                                        node->attributes});
  }
  return graph;
}

std::unordered_map<const Node*, std::size_t> Trace::input_numbers() const {
  std::unordered_map<const Node*, std::size_t> numbers;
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
