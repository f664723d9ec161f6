// What a Tensor points to.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <switchback/tape/tensor.hpp>

#include "engine/op.hpp"

namespace switchback::detail {

class Tape;

using OperandList = std::array<Tensor, max_operands>;

/// A node is in one of three states:
///
///  - constant: it has `data` and no operands, and any thread may use it;
///  - pending: made outside any recording and not computed yet. Any thread may use it, and a lock
///    guards its evaluation;
///  - recorded: it is on `tape`, and only that tape's thread may use it. It keeps its operands for
///    the reverse sweep, even if it has been computed.
struct Node {
  // NOLINTNEXTLINE(modernize-pass-by-value): moving a Shape costs as much as copying it
  Node(DType type, const Shape& extents, std::size_t count)
      : dtype(type), operands(), shape(extents), size(count) {}
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node() {}  // NOLINT(modernize-use-equals-default): the union would delete it

  [[nodiscard]] const void* elements() const { return data.load(std::memory_order_acquire); }
  [[nodiscard]] Tape* recorder() const { return tape.load(std::memory_order_acquire); }
  [[nodiscard]] std::size_t bytes() const { return size * element_bytes(dtype); }

  /// Takes the elements of a computed node of the same size and type.
  void share_elements(const Node& source);

  std::atomic<std::uint32_t> references = 1;
  /// The outermost live recording that a gradient can flow to, counting from 1; 0 for none.
  std::uint32_t level = 0;
  /// Scratch for the walk that is under way. Earlier walks leave any value here.
  std::uint32_t mark = 0;
  /// For a variable of a live recording: its position among the variables, counting from 1.
  std::uint32_t variable = 0;
  DType dtype;
  /// Recorded: the longest chain of work behind it when it was made, or 0 once it is computed.
  std::uint16_t uncomputed_chain = 0;
  /// Scratch for a sweep in pieces, as `mark` is for a walk.
  std::uint32_t handover = 0;
  std::atomic<const void*> data = nullptr;
  std::atomic<Tape*> tape = nullptr;
  const Op* op = nullptr;
  union {
    OperandList operands;  ///< free_node takes them out before the node ends
  };
  Attributes attributes;
  Shape shape;
  std::size_t size;
  /// Recorded: its place in the order of recording. Pending: the longest chain of work behind it.
  std::uint64_t sequence = 0;
  /// Pending: the bytes that the work behind it keeps alive.
  std::uint64_t kept_bytes = 0;
  /// Indices: a number of rows that they are known to stay within; 0 if none is.
  std::atomic<std::uint64_t> checked_rows = 0;
  std::shared_ptr<const void> storage;
  /// The storage of a single element. It also links nodes that are being freed.
  union {
    alignas(8) std::array<std::byte, 8> number;
    Node* next = nullptr;
  };
};

/// A long tape does not fit the cache. Its nodes and their constants mostly lie in the order in
/// which they were made, so those who go back along it ask for what lies a little lower.
inline void prefetch_earlier_nodes(const Node& node) {
  constexpr std::size_t distance = 32 * sizeof(Node);
  const std::uintptr_t earlier = std::bit_cast<std::uintptr_t>(&node) - distance;
  for (std::size_t offset = 0; offset < sizeof(Node) + 2 * cache_line; offset += cache_line) {
    __builtin_prefetch(std::bit_cast<const void*>(earlier + offset));
  }
}

/// What a default-constructed or moved-from Tensor stands for.
[[gnu::cold]] Node& zero_node();

struct TensorAccess {
  static Node& node(const Tensor& tensor) {
    return tensor.node_ != nullptr ? *tensor.node_ : zero_node();
  }

  /// Takes over one reference.
  static Tensor adopt(Node* node) {
    Tensor tensor;
    tensor.node_ = node;
    return tensor;
  }

  static Tensor share(Node& node) {
    retain(&node);
    return adopt(&node);
  }

  /// Moves `from` into a tensor that holds nothing.
  static void hand_over(Tensor& from, Tensor& empty) { empty.node_ = take(from); }

  /// Gives up the tensor's reference without dropping it.
  static Node* take(Tensor& tensor) { return std::exchange(tensor.node_, nullptr); }

  static Tensor allocate(DType dtype, Shape shape, void*& elements) {
    return Tensor::allocate(dtype, std::move(shape), elements);
  }
};

inline Node& node_of(const Tensor& tensor) {
  return TensorAccess::node(tensor);
}

}  // namespace switchback::detail
