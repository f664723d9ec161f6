#pragma once

#include <switchback/optim/landscape.hpp>

#include "least_squares/qr.hpp"
#include "steps/trust_region.hpp"

namespace switchback::detail {

/// The model |J p + r|^2 of a sum of squares around x. The length of a step p is |D p|, for the
/// diagonal D of `scales`.
class LinearModel {
 public:
  /// `factor` is that of [J r]. An element whose column is zero does not move. It refers to the
  /// other arguments.
  LinearModel(Matrix factor, View scales, View x, const Landscape& landscape);

  /// As for a trust region's Model.
  [[nodiscard]] Proposal propose(double radius, std::span<double> step) const;
  [[nodiscard]] double predict(View step) const;

 private:
  using Elements = std::vector<std::size_t>;

  /// The factor of the problem in D p for the `free` elements, once the others have moved by
  /// `fixed`.
  [[nodiscard]] Matrix restricted(const Elements& free, View fixed) const;
  [[nodiscard]] Vector times(View step) const;
  [[nodiscard]] double length(View step) const;
  void spread(const Elements& free, View scaled, std::span<double> step) const;
  [[nodiscard]] Vector confined(View step) const;
  [[nodiscard]] Proposal bend_at_bounds(double radius, std::span<double> step) const;

  Matrix factor_;
  View scales_;
  View x_;
  const Landscape& landscape_;
  Elements free_;
  Matrix scaled_factor_;
  Vector undamped_;
};

}  // namespace switchback::detail
