#include "tape/trace.hpp"

#include <ranges>
#include <switchback/error.hpp>

#include "engine/per_thread.hpp"

namespace switchback::detail {
namespace {

constexpr Slot no_slot = UINT32_MAX;
constexpr std::size_t kept_traces = 32;
constexpr std::size_t kept_entries = 1 << 18;  ///< in all of them

bool is_constant(const Node& node) {
  return node.recorder() == nullptr && node.elements() != nullptr;
}

/// What a trace does at a node that is not a constant.
struct Treatment {
  bool goes_on;
  Target target;
};

Treatment treatment_of(const Node& node, const Reach& reach) {
  const bool is_computed = node.elements() != nullptr;
  const bool is_traced = node.sequence >= reach.first_traced;
  if (node.level < reach.outermost_level || node.sequence < reach.first_active) {
    return {reach.to_computed && !is_computed && is_traced, Target::none};
  }
  if (node.variable != 0) {
    return {false, Target::variable};
  }
  if (!is_traced || (is_computed && (node.op == nullptr || node.sequence < reach.boundary))) {
    return {false, Target::earlier_value};
  }
  return {true, Target::none};
}

}  // namespace

bool goes_through(const Node& node, const Reach& reach) {
  return treatment_of(node, reach).goes_on;
}

Trace::Trace(std::span<const Tensor> leaves, std::span<Node* const> roots, Reach reach) {
  Memories& kept = PerThread<Memories>::get();
  for (auto memory = kept.end(); memory != kept.begin();) {
    memory_.swap(*--memory);
    if (retrace(leaves, roots, reach)) {
      kept.erase(memory);
      return;
    }
    memory_.swap(*memory);
  }
  if (kept.size() < kept_traces) {
    kept.reserve(kept_traces);
    memory_ = std::make_unique<Memory>();
  } else {
    memory_ = std::move(kept.front());
    kept.erase(kept.begin());
  }
  is_new_ = true;
  trace_anew(leaves, roots, reach);
}

Trace::~Trace() {
  memory_->outputs.clear();
  Memories& kept = PerThread<Memories>::get();
  if (kept.size() < kept.capacity()) {
    kept.push_back(std::move(memory_));
  }
  if (is_new_) {
    forget_oldest(kept);
  }
}

void Trace::forget_oldest(Memories& kept) {
  std::size_t entries = 0;
  for (const std::unique_ptr<Memory>& memory : kept) {
    entries += memory->entries.capacity();
  }
  for (; entries > kept_entries; kept.erase(kept.begin())) {
    entries -= kept.front()->entries.capacity();
  }
}

/// Whether these nodes have just the trace that the memory holds. If so, they are now its entries.
/// Going backward, each entry has got its node from a later one.
[[gnu::flatten]] bool Trace::retrace(std::span<const Tensor> leaves, std::span<Node* const> roots,
                                     const Reach& reach) {
  Memory& memory = *memory_;
  if (leaves.size() != memory.leaf_count || roots.size() != memory.roots.size()) {
    return false;
  }
  memory.shared.clear();
  if (!more_shared_.empty()) {
    more_shared_.clear();
  }
  const std::span entries(memory.entries);
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    entries[i].node = &node_of(leaves[i]);
  }
  for (std::size_t i = 0; i < roots.size(); ++i) {
    entries[memory.roots[i]].node = roots[i];
  }
  for (std::size_t i = 0; i < roots.size(); ++i) {
    if (entries[memory.roots[i]].node != roots[i]) {
      return false;
    }
  }
  const Likeness* like = memory.likenesses.data() + entries.size();
  for (const Entry& entry : entries | std::views::reverse) {
    --like;
    prefetch_earlier_nodes(*entry.node);
    const bool fits = like->op == nullptr ? fits_leaf(entry, *like, reach)
                                          : fits_operation(entry, *like, reach) &&
                                                place_operands(entries, entry, *like);
    if (!fits) {
      return false;
    }
  }
  return true;
}

bool Trace::Likeness::has_form_of(const Node& node) const {
  return node.dtype == dtype && node.shape == shape;
}

bool Trace::fits_leaf(const Entry& entry, const Likeness& like, const Reach& reach) {
  Node& node = *entry.node;
  if (!like.has_form_of(node)) {
    return false;
  }
  if (is_constant(node)) {
    return entry.target == Target::none && slot_of_constant(node, like.slot) == like.slot;
  }
  const auto [goes_on, target] = treatment_of(node, reach);
  return !goes_on && target == entry.target && mark_once(node, like.slot);
}

bool Trace::fits_operation(const Entry& entry, const Likeness& like, const Reach& reach) const {
  Node& node = *entry.node;
  const bool is_computed = node.elements() != nullptr;
  if (node.op != like.op || is_computed != entry.is_input) {
    return false;
  }
  const bool is_plain = !is_computed && reach.to_computed && node.variable == 0 &&
                        node.sequence >= reach.first_traced;
  if (!is_plain && (is_constant(node) || !treatment_of(node, reach).goes_on)) [[unlikely]] {
    return false;
  }
  // The operands of an elementwise operation settle all else.
  return (node.op->kind == OpKind::map ||
          (like.has_form_of(node) && node.attributes == like.attributes)) &&
         mark_once(node, like.slot);
}

/// Gives the operands to their entries, unless one of those has another node already.
bool Trace::place_operands(std::span<Entry> entries, const Entry& entry, const Likeness& like) {
  const OperandList& operands = entry.node->operands;
  for (std::size_t k = 0; k < entry.arity; ++k) {
    Node* operand = &node_of(operands[k]);
    Node*& place = entries[entry.operands[k]].node;
    if (!like.is_last_use[k] && place != operand) {
      return false;
    }
    place = operand;
  }
  return true;
}

/// False if a later entry has the same node.
bool Trace::mark_once(Node& node, Slot slot) const {
  if (is_marked(node, slot + 1)) [[unlikely]] {
    return false;
  }
  node.mark = slot;
  return true;
}

void Trace::trace_anew(std::span<const Tensor> leaves, std::span<Node* const> roots,
                       const Reach& reach) {
  Memory& memory = *memory_;
  memory.entries.clear();
  memory.roots.clear();
  memory.shared.clear();
  more_shared_.clear();
  memory.leaf_count = leaves.size();
  memory.structure_words = 0;
  for (const Tensor& leaf : leaves) {
    add_leaf(node_of(leaf));
  }
  for (Node* root : roots) {
    memory.roots.push_back(walk(*root, reach));
  }
  note_likenesses();
}

void Trace::note_likenesses() {
  Memory& memory = *memory_;
  memory.likenesses.clear();
  memory.inputs.clear();
  memory.targets.clear();
  for (const Entry& entry : memory.entries) {
    const auto slot = static_cast<Slot>(memory.likenesses.size());
    if (entry.is_input) {
      memory.inputs.push_back(slot);
    }
    if (entry.target != Target::none) {
      memory.targets.push_back(slot);
    }
    const Node& node = *entry.node;
    memory.likenesses.push_back(
        {entry.arity == 0 ? nullptr : node.op, slot, node.dtype, {}, node.attributes, node.shape});
  }
  std::vector<bool> is_met(memory.entries.size());
  for (const Slot root : memory.roots) {
    is_met[root] = true;
  }
  for (std::size_t slot = memory.entries.size(); slot-- > 0;) {
    const Entry& entry = memory.entries[slot];
    for (std::size_t k = 0; k < entry.arity; ++k) {
      memory.likenesses[slot].is_last_use[k] = !is_met[entry.operands[k]];
      is_met[entry.operands[k]] = true;
    }
  }
}

/// Depth first, with a stack of its own, since a chain of nodes can be millions long.
[[gnu::flatten]] Slot Trace::walk(Node& root, const Reach& reach) {
  std::vector<Visit>& stack = memory_->stack;
  Slot slot = find_or_add_leaf(root, reach);
  while (!stack.empty()) {
    Visit& top = stack.back();
    Node& node = *top.node;
    if (slot != no_slot) {
      top.operands[top.found++] = slot;
    }
    if (top.found < node.op->arity) {
      slot = find_or_add_leaf(node_of(node.operands[top.found]), reach);
    } else {
      slot = next_slot();
      const std::array operands{static_cast<Slot>(top.operands[0]),
                                static_cast<Slot>(top.operands[1]),
                                static_cast<Slot>(top.operands[2])};
      memory_->entries.emplace_back(&node, operands, top.found, node.elements() != nullptr);
      node.mark = slot;
      stack.pop_back();
    }
  }
  return slot;
}

/// The node's slot; or `no_slot`, after putting it on the stack, if its operands must come first.
Slot Trace::find_or_add_leaf(Node& node, const Reach& reach) {
  if (is_constant(node)) {
    const Slot slot = slot_of_constant(node, next_slot());
    return slot == next_slot() ? add_leaf(node) : slot;
  }
  if (is_marked(node)) {
    return node.mark;
  }
  const auto [goes_on, target] = treatment_of(node, reach);
  if (goes_on) {
    memory_->stack.emplace_back(&node);
    return no_slot;
  }
  return node.mark = add_leaf(node, target);
}

/// Whether the node has a slot, from `from` on. An entry vouches for its mark, so none is cleared.
bool Trace::is_marked(const Node& node, Slot from) const {
  return node.mark >= from && node.mark < memory_->entries.size() &&
         memory_->entries[node.mark].node == &node;
}

/// The slot that the constant has, or else is to have. Other threads may be tracing it too, so it
/// cannot be marked.
Slot Trace::slot_of_constant(const Node& node, Slot otherwise) {
  constexpr std::size_t few = 16;
  if (node.references.load(std::memory_order_relaxed) == 1) {
    return otherwise;
  }
  for (const Slot slot : memory_->shared) {
    if (memory_->entries[slot].node == &node) {
      return slot;
    }
  }
  if (memory_->shared.size() < few) {
    return memory_->shared.emplace_back(otherwise);
  }
  return more_shared_.try_emplace(&node, otherwise).first->second;
}

Slot Trace::add_leaf(Node& node, Target target) {
  const Slot slot = next_slot();
  memory_->entries.emplace_back(&node, std::array<Slot, max_operands>{}, 0, true, target);
  return slot;
}

Slot Trace::next_slot() const {
  const auto slot = static_cast<Slot>(memory_->entries.size());
  if (slot == no_slot) {
    throw Error("a computation has more than 4 billion operations. Write its loops over tensors.");
  }
  return slot;
}

}  // namespace switchback::detail
