// Which instructions share a loop over tiles, and which results reach main memory.
#pragma once

#include <vector>

#include "engine/dimensions.hpp"

namespace switchback::detail {

/// A smaller array stays in cache, and tiles gain nothing.
inline constexpr std::size_t fewest_tiled_elements = 2048;

/// How one instruction runs.
struct Role {
  /// The loop that is cut into tiles. An extent of 1 means that the instruction runs whole.
  Dimension tiled;
  /// Whether a tile of the result is finished with each tile of the loop, ready for the next
  /// instruction. Otherwise the result is finished when the loop is.
  bool streams = false;
  /// Whether a streamed result is also written out whole.
  bool is_stored = false;
  /// Whether a streamed result is formed only as its one user adds it into a window.
  bool is_deferred = false;
  /// The value whose memory the result is added into: its own, unless it is a term of a total.
  ValueId target = none;
  /// The nearest pad, reshape or transpose between this term and its target, if there is one.
  ValueId window = none;
  /// Whether the operands add themselves into `target`: those of an addition, or that of a window.
  bool is_total = false;
  /// The operand that a total has to add itself, counting from 0, if any.
  std::size_t deposit = none;
  /// Whether it is a total whose array holds its other operand from the start.
  bool is_running_total = false;

  [[nodiscard]] bool is_tiled() const { return tiled.extent != 1; }
};

/// Instructions that all run on one tile before any moves on to the next.
struct FusedLoop {
  std::size_t extent = 0;
  std::vector<ValueId> members;
};

/// Whole instructions, then loops. A stage needs only results that earlier stages finished.
struct Stage {
  std::vector<ValueId> whole;
  std::vector<FusedLoop> loops;
};

struct Schedule {
  std::vector<Role> roles;
  std::vector<Stage> stages;
  std::size_t first_late_stage = none;  ///< no earlier one reads a late input

  /// Whether operand `k` reaches `consumer` tile by tile, inside one loop.
  [[nodiscard]] bool streams_into(const Graph& graph, ValueId consumer, std::size_t k) const;
};

Schedule fused_schedule(const Graph& graph);

/// Every instruction whole, in order.
Schedule unfused_schedule(const Graph& graph);

}  // namespace switchback::detail
