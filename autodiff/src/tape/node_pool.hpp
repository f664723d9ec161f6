// Making and freeing nodes, which is most of what it costs to record an operation.
#pragma once

#include "engine/per_thread.hpp"
#include "tape/node.hpp"

namespace switchback::detail {

/// The memory of freed nodes, so that recording an operation calls no allocator.
class NodePool {
 public:
  NodePool() = default;
  NodePool(const NodePool&) = delete;
  NodePool& operator=(const NodePool&) = delete;

  ~NodePool() {
    while (first_ != nullptr) {
      ::operator delete(take());
    }
  }

  void* take() {
    if (first_ == nullptr) [[unlikely]] {
      return ::operator new(sizeof(Node));
    }
    --count_;
    return std::exchange(first_, first_->next);
  }

  [[nodiscard]] bool is_full() const { return count_ == capacity; }

  void give_back(void* memory) {
    first_ = new (memory) Idle{first_};
    ++count_;
  }

 private:
#ifdef __SANITIZE_ADDRESS__
  static constexpr std::size_t capacity = 0;  // so that a use after free is seen
#else
  static constexpr std::size_t capacity = 1 << 20;
#endif

  struct Idle {
    Idle* next;
  };

  Idle* first_ = nullptr;
  std::size_t count_ = 0;
};

/// A node with one reference and no elements. `size` is the product of the extents.
inline Node* new_node(DType dtype, const Shape& shape, std::size_t size) {
  return new (PerThread<NodePool>::get().take()) Node(dtype, shape, size);
}

/// Drops a reference, and says whether it was the last.
inline bool drop_reference(Node& node) {
  // The only holder needs no locked instruction.
  return node.references.load(std::memory_order_acquire) == 1 ||
         node.references.fetch_sub(1, std::memory_order_acq_rel) == 1;
}

/// The same on the thread of `tape`, whose own reference no other thread can copy or drop.
inline bool drop_reference(Node& node, const Tape* tape) {
  if (tape != nullptr && node.recorder() == tape &&
      node.references.load(std::memory_order_acquire) == 2) {
    node.references.store(1, std::memory_order_relaxed);
    return false;
  }
  return drop_reference(node);
}

/// Frees a node that has no reference left, and what only it refers to. `tape` is this thread's, or
/// null.
[[gnu::always_inline]] inline void free_node(Node* node, NodePool* pool, const Tape* tape) {
  // A list instead of recursion, since a chain of nodes can be millions long.
  Node* rest = nullptr;
  while (true) {
#pragma GCC unroll 3
    for (Tensor& operand : node->operands) {
      Node* orphan = TensorAccess::take(operand);
      if (orphan != nullptr && drop_reference(*orphan, tape)) {
        orphan->next = std::exchange(rest, orphan);
      }
    }
    node->~Node();
    if (pool == nullptr || pool->is_full()) [[unlikely]] {
      ::operator delete(node);
    } else {
      pool->give_back(node);
    }
    if (rest == nullptr) {
      return;
    }
    node = std::exchange(rest, rest->next);
  }
}

}  // namespace switchback::detail
