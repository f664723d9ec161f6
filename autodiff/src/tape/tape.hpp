// Recording operations.
#pragma once

#include <vector>

#include "tape/node.hpp"

namespace switchback::detail {

/// The nodes of a thread's live recordings, oldest first. It holds a reference to each.
class Tape {
 public:
  static Tape& of_this_thread();

  /// How many recordings are live.
  [[nodiscard]] std::uint32_t depth() const { return depth_; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::uint64_t next_sequence() const { return next_sequence_; }

  void begin_recording() { ++depth_; }
  void append(Node& node);

  /// Ends the innermost recording, which began when the tape had `first_node` nodes. What is still
  /// held elsewhere loses its dependence on it, and becomes a constant if no recording is left.
  void end_recording(std::size_t first_node) noexcept;

 private:
  void free_unused(std::size_t first_node);
  void evaluate_held_nodes();

  std::vector<Node*> nodes_;
  std::uint32_t depth_ = 0;
  std::uint64_t next_sequence_ = 0;
};

/// Throws if `node` belongs to a live recording of another thread.
void require_own_thread(const Node& node, std::string_view operation);

/// The result of `op`, which is not computed yet. The caller has checked types and shapes.
Tensor record(const Op& op, DType dtype, Shape shape, OperandList operands,
              Attributes attributes = {});

/// What a pullback works from.
struct Backward {
  const Tensor& adjoint;
  const Tensor& result;
  const OperandList& operands;
  const Attributes& attributes;
};

}  // namespace switchback::detail
