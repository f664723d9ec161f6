#include "tape/tape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>

#include "engine/per_thread.hpp"
#include "tape/evaluate.hpp"
#include "tape/node_pool.hpp"

namespace switchback::detail {
namespace {

[[noreturn, gnu::noinline]] void refuse_other_thread(std::string_view operation) {
  throw Error(fmt::format(
      "{}: this tensor was made inside an objective that is running on another thread. Keep an "
      "objective's operations on its own thread; tensors made outside objectives can be shared.",
      operation));
}

[[gnu::noinline]] void admit_stranger(Node& operand, const Op& op) {
  if (operand.recorder() != nullptr) {
    refuse_other_thread(op.name);
  }
  evaluate(operand);  // once, instead of in every call of the objective
}

[[gnu::noinline]] void show_observer(Observer& observer, Node& node) {
  observer.forward(link_of(node));
}

/// Joins `node` to the live recordings that its operands depend on.
void enter(Tape& tape, Node& node, std::size_t arity) {
  std::uint32_t level = 0;
  unsigned chain = 0;
  for (const Tensor& tensor : std::span(node.operands.data(), arity)) {
    Node& operand = node_of(tensor);
    if (const Tape* recorder = operand.recorder(); recorder == &tape) {
      level = outer_level(level, operand.level);
      chain = std::max<unsigned>(chain, operand.uncomputed_chain);
    } else if (recorder != nullptr || operand.elements() == nullptr) [[unlikely]] {
      admit_stranger(operand, *node.op);
    }
  }
  const bool has_slope = node.op->pullback != nullptr && is_floating(node.dtype);
  node.level = has_slope ? level : 0;
  node.uncomputed_chain = static_cast<std::uint16_t>(std::min(chain + 1, 0xFFFFU));
  tape.append(node);
  if (Observer* observer = tape.observer()) [[unlikely]] {
    show_observer(*observer, node);
  }
}

/// Leaves `node` for later, so that it can fuse with what follows, unless too much is waiting.
[[gnu::noinline]] void postpone(Node& node) {
  constexpr std::uint64_t max_chain = 512;
  constexpr std::uint64_t max_bytes = std::uint64_t{256} << 20U;
  std::uint64_t kept_bytes = 0;
  for (std::size_t k = 0; k < node.op->arity; ++k) {
    const Node& operand = node_of(node.operands[k]);
    require_own_thread(operand, node.op->name);
    const bool is_pending = operand.elements() == nullptr;
    kept_bytes += is_pending ? operand.kept_bytes : operand.bytes();
    node.sequence = std::max(node.sequence, is_pending ? operand.sequence + 1 : 0);
  }
  node.kept_bytes = kept_bytes;
  if (node.sequence > max_chain || (kept_bytes > max_bytes && node.bytes() <= kept_bytes / 4)) {
    evaluate(node);
  }
}

Tensor record_node(Node& node, const Op& op, std::size_t arity, auto&... operands) {
  Tensor result = TensorAccess::adopt(&node);
  node.op = &op;
  std::size_t k = 0;
  (TensorAccess::hand_over(operands, node.operands[k++]), ...);
  if (Tape& tape = PerThread<Tape>::get(); tape.depth() != 0) {
    enter(tape, node, arity);
  } else {
    postpone(node);
  }
  return result;
}

}  // namespace

Tape& Tape::of_this_thread() {
  return PerThread<Tape>::get();
}

void Tape::append(Node& node) {
  nodes_.push_back(&node);
  // No other thread can see the node yet.
  node.references.store(2, std::memory_order_relaxed);
  node.sequence = next_sequence_++;
  node.tape.store(this, std::memory_order_relaxed);
}

void Tape::begin_recording() {
  scalars_.begin_recording();
  ++next_sequence_;  // so that earlier Scalars' sequences lie before this recording's
  ++depth_;
}

Tensor Tape::append_leaf(const Tensor& value, std::uint32_t level) {
  Tensor leaf = constant_copy(value);
  node_of(leaf).level = level;
  append(node_of(leaf));
  return leaf;
}

std::vector<Tensor> Tape::append(Barrier barrier, std::uint32_t level) {
  barrier.level = level;
  barrier.sequence = next_sequence_++;
  barrier.scalar_count = scalars_.count(level);
  for (Tensor& result : barrier.results) {
    result = append_leaf(result, is_floating(result.dtype()) ? level : 0);
  }
  if (observer_ != nullptr) {
    observer_->forward(link_of(barrier));
  }
  return barriers_.emplace_back(std::move(barrier)).results;
}

/// Latest first, so that a node's users are gone before it is looked at.
void Tape::free_unused(std::size_t first_node) {
  NodePool* pool = PerThread<NodePool>::if_alive();
  auto kept = nodes_.end();
  const auto first = nodes_.begin() + static_cast<std::ptrdiff_t>(first_node);
  for (auto next = nodes_.end(); next != first;) {
    Node* node = *--next;
    prefetch_earlier_nodes(*node);
    if (node->references.load(std::memory_order_acquire) == 1) {
      free_node(node, pool, this);
    } else {
      node->level = node->level == depth_ ? 0 : node->level;
      *--kept = node;
    }
  }
  nodes_.erase(first, kept);
}

void Tape::evaluate_held_nodes() {
  std::vector<Node*> held;
  held.reserve(nodes_.size());
  // `mark` counts the references that come from the tape and its nodes.
  for (Node* node : nodes_) {
    node->mark = 1;
    for (const Tensor& operand : node->operands) {
      if (Node& used = node_of(operand); used.recorder() == this) {
        ++used.mark;
      }
    }
  }
  for (Node* node : nodes_) {
    const bool is_held = node->references > node->mark;
    if (is_held && node->elements() == nullptr) {
      held.push_back(node);
    }
  }
  evaluate(held);
}

void Tape::end_recording(std::size_t first_node, std::uint64_t first_sequence) noexcept {
  constexpr std::size_t kept_capacity = 1 << 20;
  scalars_.end_recording(first_sequence);
  drop_own(barriers_, first_sequence, depth_);
  free_unused(first_node);
  if (--depth_ != 0) {
    return;
  }
  try {
    if (!nodes_.empty()) {
      evaluate_held_nodes();
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // Out of memory. The nodes become pending, and whoever reads one gets the error.
  }
  for (Node* node : nodes_) {
    if (node->elements() != nullptr) {
      node->operands = {};
    }
    node->tape.store(nullptr, std::memory_order_release);
    release(node);
  }
  nodes_.clear();
  if (nodes_.capacity() > kept_capacity) {
    nodes_ = std::vector<Node*>();
  }
}

void require_own_thread(const Node& node, std::string_view operation) {
  const Tape* recorder = node.recorder();
  if (recorder != nullptr && recorder != &Tape::of_this_thread()) {
    refuse_other_thread(operation);
  }
}

void refuse_to_read(std::string_view operation, std::string_view type) {
  throw Error(fmt::format(
      "{}: this value depends on the variables being differentiated, and plain numbers would drop "
      "its part of the gradient. Keep it a {}, or read sb::detach(value) to treat it as a "
      "constant. An inner grad carries the dependence if its point is a Tensor or a Scalar; an "
      "inner minimize cannot, nor can a custom pullback that reads numbers.",
      operation, type));
}

Tensor constant_copy(const Tensor& tensor) {
  Node& source = node_of(tensor);
  evaluate(source);
  Tensor copy = TensorAccess::adopt(new_node(source.dtype, source.shape, source.size));
  node_of(copy).share_elements(source);
  return copy;
}

[[gnu::flatten]] Tensor record(const Op& op, DType dtype, const Shape& shape,
                               OperandList&& operands, Attributes attributes) {
  Node& node = *new_node(dtype, shape, shape.empty() ? 1 : element_count(shape));
  node.attributes = attributes;
  return record_node(node, op, op.arity, operands[0], operands[1], operands[2]);
}

[[gnu::flatten]] Tensor record_like(const Op& op, const Node& like, Tensor&& x) {
  return record_node(*new_node(like.dtype, like.shape, like.size), op, 1, x);
}

[[gnu::flatten]] Tensor record_like(const Op& op, const Node& like, Tensor&& a, Tensor&& b) {
  return record_node(*new_node(like.dtype, like.shape, like.size), op, 2, a, b);
}

}  // namespace switchback::detail
