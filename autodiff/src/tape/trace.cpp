#include "tape/trace.hpp"

#include <bit>
#include <cstring>
#include <switchback/error.hpp>

#include "engine/per_thread.hpp"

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

Trace::Trace(std::span<const Tensor> leaves, std::span<Node* const> roots, Reach reach)
    : memory_(std::move(PerThread<Memory>::get())) {
  memory_.entries.clear();
  memory_.roots.clear();
  memory_.shared.clear();
  try {
    for (const Tensor& leaf : leaves) {
      add_leaf(node_of(leaf));
    }
    for (Node* root : roots) {
      memory_.roots.push_back(walk(*root, reach));
    }
  } catch (...) {
    unmark();
    throw;
  }
  unmark();
}

Trace::~Trace() {
  constexpr std::size_t kept_entries = 1 << 18;
  if (memory_.entries.capacity() <= kept_entries) {
    PerThread<Memory>::get() = std::move(memory_);
  }
}

/// Depth first, with a stack of its own, since a chain of nodes can be millions long.
[[gnu::flatten]] Slot Trace::walk(Node& root, const Reach& reach) {
  std::vector<Visit>& stack = memory_.stack;
  Slot slot = find_or_add_leaf(root, reach);
  while (!stack.empty()) {
    Visit& top = stack.back();
    Node& node = *top.node;
    if (slot != Node::unmarked) {
      top.operands[top.found++] = slot;
    }
    if (top.found < node.op->arity) {
      slot = find_or_add_leaf(node_of(node.operands[top.found]), reach);
    } else {
      slot = next_slot();
      const std::array operands{static_cast<Slot>(top.operands[0]),
                                static_cast<Slot>(top.operands[1]),
                                static_cast<Slot>(top.operands[2])};
      memory_.entries.emplace_back(&node, operands, top.found, node.elements() != nullptr);
      node.mark = slot;
      stack.pop_back();
    }
  }
  return slot;
}

/// The node's slot; or `unmarked`, after putting it on the stack, if its operands must come first.
Slot Trace::find_or_add_leaf(Node& node, const Reach& reach) {
  const bool is_computed = node.elements() != nullptr;
  if (is_computed && node.recorder() == nullptr) {
    return add_constant(node);
  }
  if (node.mark != Node::unmarked) {
    return node.mark;
  }
  Target target = Target::none;
  const bool is_active = node.level >= reach.outermost_level && node.sequence >= reach.first_active;
  if (is_active && node.variable != 0) {
    target = Target::variable;
  } else if (is_active && is_computed && (node.op == nullptr || node.sequence < reach.boundary)) {
    target = Target::earlier_value;
  } else if (is_active || (reach.to_computed && !is_computed)) {
    memory_.stack.emplace_back(&node);
    return Node::unmarked;
  }
  return node.mark = add_leaf(node, is_computed, target);
}

/// Other threads may be tracing the same constant, so it cannot be marked.
Slot Trace::add_constant(Node& node) {
  constexpr std::size_t few = 16;
  if (node.references.load(std::memory_order_relaxed) == 1) {
    return add_leaf(node);
  }
  for (const Slot slot : memory_.shared) {
    if (memory_.entries[slot].node == &node) {
      return slot;
    }
  }
  if (memory_.shared.size() < few) {
    return memory_.shared.emplace_back(add_leaf(node));
  }
  const auto known = more_shared_.find(&node);
  return known != more_shared_.end() ? known->second : more_shared_[&node] = add_leaf(node);
}

Slot Trace::add_leaf(Node& node, bool is_input, Target target) {
  const Slot slot = next_slot();
  memory_.entries.emplace_back(&node, std::array<Slot, max_operands>{}, 0, is_input, target);
  return slot;
}

Slot Trace::next_slot() const {
  const auto slot = static_cast<Slot>(memory_.entries.size());
  if (slot == Node::unmarked) {
    throw Error("a computation has more than 4 billion operations. Write its loops over tensors.");
  }
  return slot;
}

void Trace::unmark() noexcept {
  for (const Entry& entry : memory_.entries) {
    if (!entry.is_input || entry.node->recorder() != nullptr) {
      entry.node->mark = Node::unmarked;
    }
  }
  memory_.stack.clear();
}

const Signature& Trace::signature(std::span<const Slot> outputs, std::uint64_t purpose) {
  Signature& words = memory_.signature;
  words.assign({purpose, static_cast<std::uint64_t>(current_engine()), outputs.size()});
  words.insert(words.end(), outputs.begin(), outputs.end());
  for (const auto& [node, operands, arity, is_input, target] : memory_.entries) {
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
  return words;
}

Graph Trace::graph(std::span<const Slot> outputs, std::size_t input_count,
                   const std::function<std::size_t(const Node&)>& input_of) const {
  Graph graph{
      .instructions = {}, .outputs = {outputs.begin(), outputs.end()}, .input_count = input_count};
  graph.instructions.reserve(memory_.entries.size());
  for (const auto& [node, operands, arity, is_input, target] : memory_.entries) {
    graph.instructions.push_back(is_input ? leaf_instruction(*node, input_of(*node))
                                          : Instruction{node->op, node->dtype, node->shape,
                                                        std::span(operands.data(), arity),
                                                        node->attributes});
  }
  return graph;
}

std::unordered_map<const Node*, std::size_t> Trace::input_numbers() const {
  std::unordered_map<const Node*, std::size_t> numbers;
  std::size_t count = 0;
  for (const Entry& entry : memory_.entries) {
    if (entry.is_input) {
      numbers.emplace(entry.node, count++);
    }
  }
  return numbers;
}

std::vector<Tensor> Trace::run(const Plan& plan) {
  std::vector<const void*>& arrays = memory_.arrays;
  arrays.clear();
  for (const Entry& entry : memory_.entries) {
    if (entry.is_input) {
      arrays.push_back(entry.node->elements());
    }
  }
  std::vector<Tensor> outputs;
  outputs.reserve(plan.outputs.size());
  for (const auto& [dtype, shape] : plan.outputs) {
    void* elements = nullptr;
    outputs.push_back(TensorAccess::allocate(dtype, shape, elements));
    arrays.push_back(elements);
  }
  detail::run(plan, arrays);
  return outputs;
}

}  // namespace switchback::detail
