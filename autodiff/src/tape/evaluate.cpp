#include "tape/evaluate.hpp"

#include <mutex>
#include <ranges>

#include "engine/dimensions.hpp"
#include "tape/pieces.hpp"

namespace switchback::detail {
namespace {

/// Guards the links and marks of pending nodes. It is not held while a plan runs.
constinit std::mutex pending_mutex;

/// Merging or splitting the axes of another view may take a copy.
bool copies(const Node& view, const Trace::Entry& source) {
  return view.op->kind == OpKind::reshape && !source.is_input &&
         !differ_by_unit_axes(source.node->shape, view.shape);
}

/// The roots, and the nodes that have references from outside the trace.
std::vector<Slot> slots_to_keep(const Trace& trace, bool is_recorded) {
  const std::span entries = trace.entries();
  std::vector<std::uint32_t> inside(entries.size(), is_recorded ? 1 : 0);
  for (const Trace::Entry& entry : entries) {
    for (const Slot operand : std::span(entry.operands.data(), entry.arity)) {
      ++inside[operand];
    }
  }
  std::vector<bool> is_root(entries.size());
  for (const Slot root : trace.roots()) {
    is_root[root] = true;
  }
  // A view of an input costs nothing to make again, and memory to keep.
  std::vector<bool> is_free(entries.size());
  std::vector<Slot> kept;
  for (Slot slot = 0; slot < entries.size(); ++slot) {
    const auto& [node, operands, arity, is_input, target] = entries[slot];
    is_free[slot] = is_input || (is_view(*node->op) && is_free[operands[0]] &&
                                 !copies(*node, entries[operands[0]]));
    const bool is_held = node->references.load(std::memory_order_relaxed) > inside[slot];
    if (!is_input && (is_root[slot] || (is_held && !is_free[slot]))) {
      kept.push_back(slot);
    }
  }
  return kept;
}

std::span<const Tensor> compute(Trace& trace, std::span<const Slot> outputs) {
  const std::shared_ptr<const Plan> plan = PlanCache::of_this_thread().find_or_make(
      trace.signature(outputs, Purpose::values),
      [&] { return compile(trace.graph(outputs, trace.input_numbers()), current_engine()); });
  return trace.run(*plan);
}

void evaluate_recorded(std::span<Node* const> nodes) {
  Trace trace({}, nodes);
  const std::vector<Slot> outputs = slots_to_keep(trace, true);
  const std::span values = compute(trace, outputs);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    trace.entries()[outputs[i]].node->share_elements(node_of(values[i]));
  }
}

void evaluate_in_pieces(Pieces pieces) {
  std::vector<std::vector<Node*>> roots;
  while (pieces.next()) {
    roots.emplace_back(std::from_range, pieces.roots());
    const Trace trace({}, pieces.roots(), pieces.reach());
    for (const Slot input : trace.inputs()) {
      if (Node& node = *trace.entries()[input].node; node.elements() == nullptr) {
        pieces.demand(node);
      }
    }
  }
  std::ranges::for_each(roots | std::views::reverse, evaluate_recorded);
}

void evaluate_pending(std::span<Node* const> nodes) {
  std::vector<Tensor> alive;  // another thread may finish first, and cut the links
  std::unique_lock lock(pending_mutex);
  Trace trace({}, nodes);
  const std::vector<Slot> outputs = slots_to_keep(trace, false);
  alive.reserve(trace.entries().size());
  for (const Trace::Entry& entry : trace.entries()) {
    alive.push_back(TensorAccess::share(*entry.node));
  }
  lock.unlock();

  const std::span values = compute(trace, outputs);

  lock.lock();
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (Node& node = node_of(alive[outputs[i]]); node.elements() == nullptr) {
      node.operands = {};
      node.share_elements(node_of(values[i]));
    }
  }
}

}  // namespace

void evaluate(std::span<Node* const> nodes) {
  if (nodes.empty()) {
    return;
  }
  if (nodes[0]->recorder() == nullptr) {
    evaluate_pending(nodes);
  } else if (std::optional<Pieces> pieces = Pieces::of(nodes, {})) {
    evaluate_in_pieces(*std::move(pieces));
  } else {
    evaluate_recorded(nodes);
  }
}

const void* evaluate(Node& node) {
  if (node.elements() == nullptr) {
    evaluate(std::array{&node});
  }
  return node.elements();
}

}  // namespace switchback::detail
