#pragma once

#include <vector>

#include "vectors.hpp"

namespace switchback::detail {

/// The convex hull of a few long vectors, and its point nearest the origin.
class Hull {
 public:
  void add(Vector point);
  /// The hull must have a point.
  void nearest(std::span<double> out) const;

 private:
  struct Corner {
    std::size_t point;
    double weight;
  };

  [[nodiscard]] Vector combination() const;
  [[nodiscard]] Vector affine_weights() const;
  void settle();
  void improve();

  std::vector<Vector> basis_;    ///< orthonormal
  std::vector<Vector> points_;   ///< in that basis
  std::vector<Corner> corners_;  ///< of the face that holds the nearest point
};

}  // namespace switchback::detail
