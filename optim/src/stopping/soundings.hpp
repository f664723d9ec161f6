#pragma once

#include <vector>

#include "objective/sample.hpp"

namespace switchback::detail {

/// What a survey's samples tell of the curvature and the noise around their centre.
class Soundings {
 public:
  explicit Soundings(const Sample& centre);

  void add(const Sample& probe);

  /// Among all blends of the offsets, the one with the lowest curvature, in the units `weights`.
  /// It is empty if no element has a weight.
  [[nodiscard]] Vector flattest_direction(View weights) const;

  /// The most that a value has differed from what the gradients predict, or its rounding.
  [[nodiscard]] double value_noise(double epsilon) const;

 private:
  const Sample& centre_;
  std::size_t capacity_;
  std::vector<Vector> offsets_;
  std::vector<Vector> changes_;  ///< of the gradient, over each offset
  double largest_surprise_ = 0;
};

}  // namespace switchback::detail
