// A computation without its data: what the tape hands to the engine.
#pragma once

#include <cstring>
#include <limits>
#include <switchback/shape.hpp>
#include <utility>
#include <vector>

#include "engine/op.hpp"

namespace switchback::detail {

/// Stands for a missing value, axis or dimension.
inline constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

/// An instruction's position in its graph.
using ValueId = std::size_t;

inline constexpr Op input_op{.name = "input", .kind = OpKind::input, .arity = 0};
inline constexpr Op literal_op{.name = "literal", .kind = OpKind::literal, .arity = 0};

struct Instruction {
  const Op* op = nullptr;
  DType dtype = DType::float64;
  Shape shape = {};
  SmallVector<ValueId> operands = {};
  Attributes attributes = {};

  [[nodiscard]] OpKind kind() const { return op->kind; }
  [[nodiscard]] std::size_t size() const { return element_count(shape); }

  friend bool operator==(const Instruction&, const Instruction&) = default;
};

/// Instructions in an order where operands come first.
struct Graph {
  std::vector<Instruction> instructions;
  std::vector<ValueId> outputs;
  std::size_t input_count = 0;
  /// The inputs from this one on are not there until the plan has paused.
  std::size_t first_late_input = none;
  /// So many of the last outputs are sums that take the place of as many of the last inputs. The
  /// other outputs are there at the pause.
  std::size_t running_totals = 0;

  const Instruction& operator[](ValueId id) const { return instructions[id]; }
  [[nodiscard]] std::size_t size() const { return instructions.size(); }

  /// Whether `id` is an input whose number is `first` or more.
  [[nodiscard]] bool is_input_from(ValueId id, std::size_t first) const {
    return instructions[id].kind() == OpKind::input &&
           std::cmp_greater_equal(instructions[id].attributes.parameter, first);
  }

  /// How often each value is an operand or an output.
  [[nodiscard]] std::vector<std::size_t> use_counts() const;
};

/// Replaces each of `ids` by its entry in `new_ids`.
void renumber(auto& ids, const std::vector<ValueId>& new_ids) {
  for (ValueId& id : ids) {
    id = new_ids[id];
  }
}

/// The bytes of `value` as an element of type `dtype`, in the form that literals hold.
std::int64_t literal_bytes(DType dtype, double value);

}  // namespace switchback::detail
