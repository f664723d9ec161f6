#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace switchback {

/// Where a run stands, as directions and stopping rules see it: flat vectors, valid during the
/// call. Under `maximize` the value and the gradients are those of -f.
struct Iterate {
  std::size_t iteration = 0;  ///< the steps taken so far
  double value = 0;
  std::span<const double> x{};
  std::span<const double> gradient{};
  /// Before the last step. All are empty at the start.
  std::span<const double> previous_x{};
  std::span<const double> previous_gradient{};
  std::optional<double> previous_value{};
};

}  // namespace switchback
