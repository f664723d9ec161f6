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

  /// What the slopes at `before` must be for their change to be that of the smooth part, with no
  /// jump at a wall: directions learn from it. An element that a wall held all the while shows
  /// none.
  void find_previous_slopes(const Sample& at, const Sample& before, std::span<double> slopes) const;

  /// Whether an element is on a wall, and has no way down.
  [[nodiscard]] bool holds(const Sample& at, std::size_t i) const;
  /// Whether every move of an element that is allowed leads up.
  [[nodiscard]] bool pins(const Sample& at, std::size_t i) const;

  struct Room {
    double low;
    double high;
  };

  /// Zeroes each element of a direction that would go through the wall that it stands on.
  void drop_blocked_moves(const Sample& from, std::span<double> direction) const;
  /// Stops each element at the walls around it, on the side that leads down.
  void confine(const Sample& from, std::span<double> x) const;
  /// The proximal map. A step of 0 only moves x into the bounds.
  void shrink(double step, std::span<double> x) const;

  struct Heading {
    double slope;  ///< of the elements that still move
    bool is_bent;  ///< whether any has met a wall
  };

  /// Of the confined line along `direction`, where it reaches `to`.
  [[nodiscard]] Heading heading(const Sample& from, View direction, const Sample& to) const;

  [[nodiscard]] Room bounds(std::size_t i) const { return {lower_[i], upper_[i]}; }

 private:
  struct Element;
  /// A function from an index to that Element of `at`.
  [[nodiscard]] auto elements(const Sample& at) const;

  Vector lower_;
  Vector upper_;
  Vector l1_;  ///< all 0 if there is no penalty
  bool has_penalty_ = false;
};

/// The weights of a penalty, or none if it is not asked for. Throws unless they are valid.
Vector penalty_weights(const PerElement& weights, const Params& point, std::string_view option);

}  // namespace switchback::detail
