// Turns tasks on views into steps, with the copies and temporaries that their kernels need.
#pragma once

#include <optional>
#include <unordered_map>

#include "engine/buffers.hpp"
#include "engine/nest.hpp"

namespace switchback::detail {

class StepWriter {
 public:
  /// Writes steps that run once.
  StepWriter(Plan& plan, Buffers& buffers) : plan_(plan), buffers_(buffers) {}

  /// Writes steps that run on each tile. Copies that are the same for all tiles go to `once`.
  static StepWriter for_tiles(StepWriter& once);

  /// Does what `task` says, and returns a view of the result.
  View write(const Task& task, const std::optional<Destination>& destination = std::nullopt);

  /// The result's axis that `write` would put along the lanes if it had the choice.
  [[nodiscard]] std::size_t preferred_lane_axis(const Task& task) const;

  View allocate(DType dtype, const Shape& shape, std::size_t lane_axis = none);
  View literal(DType dtype, Shape shape, std::int64_t bytes);
  void fill(const View& view, double value);
  void transfer(const Destination& to, const View& from);

  /// The window of `array` with the given `shape` that a slice or pad `task` names.
  View window(View array, const Shape& shape, const Task& task);

  std::vector<Step> take_steps() { return std::exchange(steps_, {}); }

 private:
  struct Copy {
    View source;
    View result;
  };

  View compute(Task task, const std::optional<Destination>& destination);
  View move_rows(const Task& task, const std::optional<Destination>& destination);
  View call_whole(const Task& task, const std::optional<Destination>& destination);
  View count_up(const Task& task, const std::optional<Destination>& destination);
  View cleared(const Task& task, const std::optional<Destination>& destination);
  void call(Kernel kernel, Nest nest, const View& result, std::span<const View> operands);

  [[nodiscard]] Layout layout_of(const Task& task,
                                 const std::optional<Destination>& destination) const;
  [[nodiscard]] bool hoists(const View& view) const;
  [[nodiscard]] const View* find_copy(const View& source, const Strides& strides) const;
  View copy(const View& source, const Strides& strides);
  View row_major(const View& view);

  Plan& plan_;
  Buffers& buffers_;
  StepWriter* once_ = nullptr;
  std::vector<Step> steps_;
  std::unordered_multimap<std::uint64_t, Copy> copies_;
};

}  // namespace switchback::detail
