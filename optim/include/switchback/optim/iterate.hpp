#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace switchback {

class Landscape;

/// The Hessian H at a point: from the tape, or from differences of a hand-written gradient. An
/// element that a bound or an L1 penalty holds in place has a row and a column of zeros.
class Curvature {
 public:
  virtual ~Curvature() = default;

  /// Writes H v, without forming H.
  virtual void times(std::span<const double> v, std::span<double> product) = 0;
  /// Writes H, row by row.
  virtual void matrix(std::span<double> hessian) = 0;
};

/// Where a run stands, as directions and stopping rules see it: flat vectors, valid during the
/// call. Under `maximize` the value and the gradients are those of -f.
struct Iterate {
  std::size_t iteration = 0;  ///< the steps taken so far
  double value = 0;
  std::span<const double> x{};
  /// With a penalty's slope, and 0 for an element that a bound or that penalty holds in place.
  std::span<const double> gradient{};
  /// Before the last step. All are empty at the start.
  std::span<const double> previous_x{};
  std::span<const double> previous_gradient{};
  std::optional<double> previous_value{};
  Curvature* curvature = nullptr;  ///< at x; computed only when it is asked
  const Landscape* walls =
      nullptr;  ///< to ask about bounds and an L1 penalty; null if there are none
};

}  // namespace switchback
