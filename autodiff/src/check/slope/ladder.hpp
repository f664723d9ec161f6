// Differences of a function of one variable, on steps that shrink geometrically.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <switchback/dtype.hpp>
#include <vector>

namespace switchback::check {

enum class Side : std::uint8_t { both, left, right };

/// The objective along a line through the point.
struct Line {
  std::function<double(double)> at;  ///< t -> f(x + t d); NaN outside the domain
  double value;                      ///< f(x)
  double position;                   ///< |x| for a component, its typical size for a direction
  DType dtype;                       ///< what x + t d is rounded to
  bool is_direction = false;         ///< whether d moves many components
  Side side = Side::both;            ///< where it is worth looking first
};

/// The relative spacing of the numbers of a floating-point type.
double epsilon(DType dtype);

/// A step that suits most functions, relative to the scale of x.
double usual_step(DType dtype);

/// The slope from three neighbouring steps, extrapolated to a step of zero.
struct Window {
  double slope;
  double step;       ///< the shortest of the three
  double residual;   ///< how much the steps disagree, in units of f
  double magnitude;  ///< the largest |f|, which sets the rounding
  double change;     ///< the largest |f - f(x)| / step
  double bend;       ///< the change of slope over the shortest step; 0 for one side

  [[nodiscard]] bool is_finite() const;
};

/// Evaluates each step when it is first needed. Window 0 has the longest steps.
class Ladder {
 public:
  explicit Ladder(const Line& line);

  [[nodiscard]] const Line& line() const { return line_; }
  /// The length that steps are relative to: |x|, or 1 at zero.
  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] double longest_step() const { return rungs_.front().step; }
  [[nodiscard]] double shortest_step() const { return rungs_.back().step; }
  [[nodiscard]] std::size_t windows() const { return rungs_.size() - 2; }

  /// The first window with no step longer than `step`, or else the last.
  [[nodiscard]] std::size_t window_below(double step) const;
  Window window(std::size_t index, Side side = Side::both);

  /// The relative rounding of f: that of float32 if all values so far fit into one.
  [[nodiscard]] double value_epsilon() const;

 private:
  struct Values {
    double left;
    double right;
  };

  struct Rung {
    double step;
    std::optional<Values> values;
  };

  const Values& values(std::size_t rung);

  const Line& line_;
  double scale_;
  std::vector<Rung> rungs_;
  bool only_floats_;
};

}  // namespace switchback::check
