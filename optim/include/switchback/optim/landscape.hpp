#pragma once

#include <cstddef>
#include <span>

namespace switchback {

/// What a method that does not move along a line works on, such as a trust region. The origin is
/// where the run stands.
class Landscape {
 public:
  virtual ~Landscape() = default;

  /// Evaluates the objective at x, which must be within the bounds. Returns the change from the
  /// origin, taken from the slopes where it drowns in rounding, and infinite where the objective is
  /// not finite or not defined.
  virtual double visit(std::span<const double> x) = 0;
  /// The gradient at the origin and at the last visit, as if there were no bounds and no L1
  /// penalty.
  [[nodiscard]] virtual std::span<const double> origin_gradient() const = 0;
  [[nodiscard]] virtual std::span<const double> visited_gradient() const = 0;

  /// Whether x still differs from the origin after rounding.
  [[nodiscard]] virtual bool is_distinct(std::span<const double> x) const = 0;
  /// Whether a bound or an L1 penalty holds this element where it is.
  [[nodiscard]] virtual bool is_held(std::size_t element) const = 0;
  /// Stops each element where its way from the origin meets a bound, or the kink of an L1 penalty.
  virtual void confine(std::span<double> x) const = 0;
  /// The proximal map: moves each element toward 0 by `step` times its L1 weight, and into bounds.
  virtual void shrink(double step, std::span<double> x) const = 0;
};

}  // namespace switchback
