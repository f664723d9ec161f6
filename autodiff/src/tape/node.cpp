#include "tape/node.hpp"

#include <vector>

#include "engine/per_thread.hpp"

namespace switchback::detail {
namespace {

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
    if (first_ == nullptr) {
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
  static constexpr std::size_t capacity = 1 << 16;
#endif

  struct Idle {
    Idle* next;
  };

  Idle* first_ = nullptr;
  std::size_t count_ = 0;
};

/// Drops a reference, and says whether it was the last.
bool drop_reference(Node& node) {
  // The only holder needs no locked instruction.
  return node.references.load(std::memory_order_acquire) == 1 ||
         node.references.fetch_sub(1, std::memory_order_acq_rel) == 1;
}

void free_node(Node* node) {
  node->~Node();
  NodePool* pool = PerThread<NodePool>::if_alive();
  if (pool == nullptr || pool->is_full()) {
    ::operator delete(node);
  } else {
    pool->give_back(node);
  }
}

}  // namespace

void Node::share_elements(const Node& source) {
  const void* elements = source.elements();
  if (elements == source.number.data()) {
    number = source.number;
    elements = number.data();
  }
  storage = source.storage;
  data.store(elements, std::memory_order_release);
}

Node* new_node(DType dtype, const Shape& shape) {
  const std::size_t size = shape.empty() ? 1 : element_count(shape);
  return new (PerThread<NodePool>::get().take()) Node(dtype, shape, size);
}

Node& zero_node() {
  // Never freed. The extra reference says that it is shared.
  static Node& zero = *[] {
    static constexpr double value = 0;
    auto* node = new Node(DType::float64, {}, 1);
    node->references = 2;
    node->data = &value;
    return node;
  }();
  return zero;
}

void retain(Node* node) noexcept {
  node->references.fetch_add(1, std::memory_order_relaxed);
}

void release(Node* node) noexcept {
  if (!drop_reference(*node)) {
    return;
  }
  // A list instead of recursion, since a chain of nodes can be millions long.
  node->next = nullptr;
  while (node != nullptr) {
    Node* rest = node->next;
    for (Tensor& operand : node->operands) {
      Node* orphan = TensorAccess::take(operand);
      if (orphan != nullptr && drop_reference(*orphan)) {
        orphan->next = std::exchange(rest, orphan);
      }
    }
    free_node(std::exchange(node, rest));
  }
}

}  // namespace switchback::detail
