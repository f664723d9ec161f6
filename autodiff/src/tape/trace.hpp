// The part of the tape behind some nodes, in order, and the plan that goes with it.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/plan_cache.hpp"
#include "tape/node.hpp"

namespace switchback::detail {

/// A node's position in a trace.
using Slot = std::uint32_t;

/// How far back a trace goes.
struct Reach {
  /// Recorded nodes from this one on are active if a gradient can flow through them.
  std::uint64_t first_active = UINT64_MAX;
  /// It goes on through active nodes, but not through computed ones before this one,
  std::uint64_t boundary = UINT64_MAX;
  /// and, if this is set, through any others that have not been computed.
  bool to_computed = true;
  /// What depends on a recording outside this one is not active.
  std::uint32_t outermost_level = 1;
  /// It stops at any node before this one, even if that has yet to be computed.
  std::uint64_t first_traced = 0;
};

/// Whether a trace goes on to the operands of `node`, which is not a constant.
bool goes_through(const Node& node, const Reach& reach);

/// The kinds of plan that one trace can have.
enum class Purpose : std::uint8_t { values, sweep, piece };

/// The number that each of a plan's inputs has.
using InputNumbers = std::unordered_map<const Node*, std::size_t>;

/// What an active node that a trace stops at is.
enum class Target : std::uint8_t { none, variable, earlier_value };

class Trace {
 public:
  struct Entry {
    Node* node;
    std::array<Slot, max_operands> operands;
    std::uint8_t arity;  ///< 0 where the trace stops
    bool is_input;       ///< whether a plan reads its elements instead of computing them
    Target target = Target::none;
  };

  /// Starts with the constant `leaves`, in slots 0, 1, ..., and goes on with `roots` and what they
  /// need.
  Trace(std::span<const Tensor> leaves, std::span<Node* const> roots, Reach reach = {});
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace();

  [[nodiscard]] std::span<const Entry> entries() const { return memory_->entries; }
  [[nodiscard]] std::span<const Slot> roots() const { return memory_->roots; }
  [[nodiscard]] std::span<const Slot> inputs() const { return memory_->inputs; }
  [[nodiscard]] std::span<const Slot> targets() const { return memory_->targets; }

  /// Names the plan that computes `outputs`. The caller appends whatever else that depends on.
  Signature& signature(std::span<const Slot> outputs, Purpose purpose);

  /// The graph of `outputs`. A leaf that is not among `inputs` has its one element built in.
  [[nodiscard]] Graph graph(std::span<const Slot> outputs, const InputNumbers& inputs) const;

  /// Numbers the inputs in the order of the trace.
  [[nodiscard]] InputNumbers input_numbers() const;

  /// Runs a plan on this trace's inputs, once. The outputs last as long as the trace.
  std::span<Tensor> run(const Plan& plan);

 private:
  /// A node that waits for its operands' slots. They are wider than an entry's so that they are
  /// read as they were written, one by one: a single wide read would stall.
  struct Visit {
    Node* node;
    std::array<std::size_t, max_operands> operands{};
    std::size_t found = 0;
  };

  /// What a node must be like to take the place of an entry's.
  struct Likeness {
    [[nodiscard]] bool has_form_of(const Node& node) const;

    const Op* op;  ///< null where the trace stops
    Slot slot;
    DType dtype;
    /// Whether no later entry has the operand, so that going backward meets it here first.
    std::array<bool, max_operands> is_last_use;
    Attributes attributes;
    Shape shape;
  };

  /// A thread keeps those of its latest traces, so that a warm call allocates nothing, and only
  /// has to confirm that its nodes are arranged as before.
  struct Memory {
    std::vector<Entry> entries;
    std::vector<Likeness> likenesses;
    std::size_t leaf_count = 0;
    std::vector<Slot> roots;
    std::vector<Slot> inputs;
    std::vector<Slot> targets;
    Signature signature;
    std::size_t structure_words = 0;  ///< of the signature: those that describe the entries

    std::vector<Visit> stack;
    std::vector<Slot> shared;  ///< the first few constants that may be met again
    std::vector<const void*> arrays;
    std::vector<Tensor> outputs;
  };

  using Memories = std::vector<std::unique_ptr<Memory>>;

  static void forget_oldest(Memories& kept);

  bool retrace(std::span<const Tensor> leaves, std::span<Node* const> roots, const Reach& reach);
  bool fits_leaf(const Entry& entry, const Likeness& like, const Reach& reach);
  [[nodiscard]] bool fits_operation(const Entry& entry, const Likeness& like,
                                    const Reach& reach) const;
  static bool place_operands(std::span<Entry> entries, const Entry& entry, const Likeness& like);
  bool mark_once(Node& node, Slot slot) const;

  void trace_anew(std::span<const Tensor> leaves, std::span<Node* const> roots, const Reach& reach);
  Slot walk(Node& root, const Reach& reach);
  Slot find_or_add_leaf(Node& node, const Reach& reach);
  Slot add_leaf(Node& node, Target target = Target::none);
  [[nodiscard]] Slot next_slot() const;
  void note_likenesses();
  void write_structure();

  Slot slot_of_constant(const Node& node, Slot otherwise);
  [[nodiscard]] bool is_marked(const Node& node, Slot from = 0) const;

  std::unique_ptr<Memory> memory_;
  bool is_new_ = false;
  std::unordered_map<const Node*, Slot> more_shared_;
};

}  // namespace switchback::detail
