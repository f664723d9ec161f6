#pragma once

#include <switchback/optim/options.hpp>

#include "objective/sample.hpp"

namespace switchback::detail {

/// Where the objective stops being smooth: at its bounds, and at 0 under an L1 penalty. Between
/// walls it is smooth, so any method can work there if each step ends at the first wall it meets.
class Walls {
 public:
  Walls() = default;
  /// Throws if the settings do not fit `point`, or contradict each other.
  Walls(const Bounds& bounds, const PerElement& l1, const Params& point);

  [[nodiscard]] bool exist() const { return !lower_.empty(); }

  /// Adds the L1 penalty to the value, and finds the walled gradient: for each element, the slope
  /// on the side that leads down, or 0 if neither does.
  void apply(Sample& sample) const;
  /// The penalty at `to` less that at `from`, with no cancellation.
  [[nodiscard]] double penalty_change(View from, View to) const;

  /// Whether an element is on a wall, and has no way down.
  [[nodiscard]] bool holds(const Sample& at, std::size_t i) const;
  /// Whether every move of an element that is allowed leads up.
  [[nodiscard]] bool pins(const Sample& at, std::size_t i) const;

  /// The range of one element between the walls around it, on the side that leads down.
  struct Room {
    double low;
    double high;
  };

  [[nodiscard]] Room room(const Sample& at, std::size_t i) const;
  void confine(const Sample& from, std::span<double> x) const;
  /// The proximal map. A step of 0 only moves x into the bounds.
  void shrink(double step, std::span<double> x) const;

  [[nodiscard]] Room bounds(std::size_t i) const { return {lower_[i], upper_[i]}; }
  [[nodiscard]] double l1(std::size_t i) const { return l1_.empty() ? 0 : l1_[i]; }

 private:
  /// The slope of the objective as an element moves toward `side`, which is 1 or -1. It is infinite
  /// out of the bounds.
  [[nodiscard]] double rise(const Sample& at, std::size_t i, double side) const;

  Vector lower_;
  Vector upper_;
  Vector l1_;
};

/// The weights of a penalty, or none if it is not asked for. Throws unless they are valid.
Vector penalty_weights(const PerElement& weights, const Params& point, std::string_view option);

}  // namespace switchback::detail
