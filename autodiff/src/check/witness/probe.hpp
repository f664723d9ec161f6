#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "check/layout.hpp"
#include "check/slope/estimate.hpp"
#include "check/slope/judge.hpp"

namespace switchback::check {

/// Writes a function's outputs at x.
using Outputs = std::function<void(View x, std::span<double> outputs)>;

/// Moves the elements from `offset` on, which lie in one block.
struct Direction {
  std::size_t offset;
  View moves;
  double position;  ///< the typical size of those elements
};

/// A function along lines through one point.
class Probe {
 public:
  Probe(Outputs function, const Layout& inputs, View x, View values);

  [[nodiscard]] View x() const { return x_; }

  /// The outputs of one input share their evaluations, if they are judged one after another.
  Line along(std::size_t input, std::size_t output = 0);
  /// Of the first output. The line refers to the direction's moves.
  Line along(const Direction& direction);

  /// As `judge`, but also for an infinite input.
  Finding judge_component(std::size_t input, std::size_t output, const Claim& claim);

 private:
  /// Restores all other elements, and returns these for the caller to write.
  std::span<double> prepare_to_move(std::size_t first, std::size_t count);
  double value_at(std::size_t input, std::size_t output, double element);

  Outputs function_;
  const Layout& inputs_;
  View x_;
  View values_;
  Vector moved_;  ///< equal to x, but for `last_moved_`
  std::span<double> last_moved_;

  // The evaluations along `known_input_`: each element that was tried, and its outputs.
  std::optional<std::size_t> known_input_;
  Vector known_elements_;
  Vector known_outputs_;
};

}  // namespace switchback::check
