#include "tape/node.hpp"

#include "tape/node_pool.hpp"

namespace switchback::detail {
namespace {

/// Apart, so that dropping a reference that is not the last takes a few instructions.
[[gnu::noinline]] void free_last(Node* node) {
  free_node(node, PerThread<NodePool>::if_alive(), nullptr);
}

}  // namespace

void Node::share_elements(const Node& source) {
  const void* elements = source.elements();
  if (elements == source.number.data()) {
    number = source.number;
    elements = number.data();
  }
  storage = source.storage;
  uncomputed_chain = 0;
  data.store(elements, std::memory_order_release);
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
  if (drop_reference(*node)) {
    free_last(node);
  }
}

}  // namespace switchback::detail
