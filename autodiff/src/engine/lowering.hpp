// The state of turning a scheduled graph into steps.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/schedule.hpp"
#include "engine/step_writer.hpp"

namespace switchback::detail {

/// Writes the steps that run once, and knows where each whole value lies.
class Lowering {
 public:
  Lowering(const Graph& graph, const Schedule& schedule);

  Plan run() &&;

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  StepWriter& writer() { return writer_; }

  [[nodiscard]] const View& whole(ValueId id) const { return views_[id].value(); }

  /// The task of instruction `id`, without its operands.
  [[nodiscard]] Task task(ValueId id) const;

  /// The array that `id` is stored or added in. Its first writer overwrites it.
  Destination target(ValueId id);

  /// The same for a writer that covers only a part at a time: the array starts as zeros.
  Destination cleared_target(ValueId id);

  /// Whether anything has been written to the array of `root`.
  [[nodiscard]] bool is_begun(ValueId root) const { return views_[root].has_value(); }

  /// Ends the present phase with `loop`.
  void close_phase(TileLoop loop);

 private:
  void locate_leaves();
  void claim_outputs();
  Destination array_of(ValueId root);
  View as_operand(const View& view, ValueId id);
  void write_stages(std::span<const Stage> stages);
  void write_whole(ValueId id);
  void copy_remaining_outputs(std::size_t first, std::size_t end);
  [[nodiscard]] View output_view(std::size_t output, ValueId id) const;

  const Graph& graph_;
  const Schedule& schedule_;
  Plan plan_;
  Buffers buffers_;
  StepWriter writer_;
  std::vector<std::optional<View>> views_;
  std::unordered_map<ValueId, View> windows_;  ///< where each window's operand is added
  std::vector<std::size_t> output_of_;  ///< the output that a value is computed straight into
};

/// Adds the operand that a total has to add itself.
void write_deposit(StepWriter& writer, const Task& total, std::size_t k, const View& operand,
                   const Destination& destination);

/// Writes a loop over tiles of the given sizes, with the steps that merge its partial results.
void write_loop(Lowering& lowering, const FusedLoop& fused, TileLoop loop);

}  // namespace switchback::detail
