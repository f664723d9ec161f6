// Recording operations.
#pragma once

#include <algorithm>
#include <vector>

#include "tape/barrier.hpp"
#include "tape/node.hpp"
#include "tape/observer.hpp"
#include "tape/scalar_tape.hpp"

namespace switchback::detail {

/// The nodes of a thread's live recordings, oldest first. It holds a reference to each.
class Tape {
 public:
  static Tape& of_this_thread();

  /// How many recordings are live.
  [[nodiscard]] std::uint32_t depth() const { return depth_; }
  [[nodiscard]] std::span<Node* const> nodes() const { return nodes_; }
  [[nodiscard]] std::uint64_t next_sequence() const { return next_sequence_; }

  ScalarTape& scalars() { return scalars_; }
  [[nodiscard]] const std::vector<Barrier>& barriers() const { return barriers_; }

  /// Null, unless the tape is being watched.
  [[nodiscard]] Observer* observer() const { return observer_; }
  Observer* exchange_observer(Observer* observer) { return std::exchange(observer_, observer); }

  void begin_recording();
  void append(Node& node);

  /// A node with the elements of the computed `value` and no operands, active at `level`.
  Tensor append_leaf(const Tensor& value, std::uint32_t level);

  /// Appends a barrier whose results are still constants, and returns them as active ones.
  std::vector<Tensor> append(Barrier barrier, std::uint32_t level);

  /// Ends the innermost recording, which began when the tape had `first_node` nodes. What is still
  /// held elsewhere loses its dependence on it, and becomes a constant if no recording is left.
  void end_recording(std::size_t first_node, std::uint64_t first_sequence) noexcept;

  [[nodiscard]] bool is_sweeping() const { return sweeps_ != 0; }

  /// Alive while derivatives are being recorded.
  class Sweeping {
   public:
    Sweeping() { ++tape_.sweeps_; }
    Sweeping(const Sweeping&) = delete;
    Sweeping& operator=(const Sweeping&) = delete;
    ~Sweeping() { --tape_.sweeps_; }

   private:
    Tape& tape_ = of_this_thread();
  };

 private:
  void free_unused(std::size_t first_node);
  void evaluate_held_nodes();

  std::vector<Node*> nodes_;
  std::vector<Barrier> barriers_;
  ScalarTape scalars_;
  Observer* observer_ = nullptr;
  std::uint32_t sweeps_ = 0;
  std::uint32_t depth_ = 0;
  std::uint64_t next_sequence_ = 0;
};

/// Throws if `node` belongs to a live recording of another thread.
void require_own_thread(const Node& node, std::string_view operation);

/// For an attempt to turn a value that depends on a live recording into plain numbers.
[[noreturn]] void refuse_to_read(std::string_view operation, std::string_view type);

/// The result of `op`, which is not computed yet. The caller has checked types and shapes.
Tensor record(const Op& op, DType dtype, const Shape& shape, OperandList&& operands,
              Attributes attributes = {});

/// The same for a result with the type and the shape of `like`.
Tensor record_like(const Op& op, const Node& like, Tensor&& x);
Tensor record_like(const Op& op, const Node& like, Tensor&& a, Tensor&& b);

/// The value of `tensor` as a constant that holds on to nothing else.
Tensor constant_copy(const Tensor& tensor);

/// The outer of two levels, where 0 stands for none.
constexpr std::uint32_t outer_level(std::uint32_t a, std::uint32_t b) {
  return std::min(a - 1, b - 1) + 1;  // 0 wraps around to the largest
}

/// What a pullback works from.
struct Backward {
  const Tensor& adjoint;
  const Tensor& result;
  const OperandList& operands;
  const Attributes& attributes;
};

}  // namespace switchback::detail
