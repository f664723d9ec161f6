#pragma once

#include "least_squares/qr.hpp"
#include "least_squares/residual_function.hpp"
#include "steps/trust_region.hpp"

namespace switchback::detail {

/// A Mover: Gauss-Newton steps in a trust region. Each parameter is measured by the longest that
/// its column of the Jacobian has been of late, so its units do not matter.
class LevenbergMarquardt {
 public:
  /// It refers to `function`.
  LevenbergMarquardt(ResidualFunction& function, AnyLoss loss)
      : function_(&function), loss_(std::move(loss)) {}

  std::optional<double> move(const Iterate& at, Landscape& landscape);
  void state(Archive& archive);

 private:
  /// The triangular factor of [J r], with zeros for the elements that are held.
  [[nodiscard]] Matrix factor(View x, const Landscape& landscape) const;
  void update_scales(const Matrix& factor);
  void restrain_weak_elements(View x);
  void break_ties();
  [[nodiscard]] double first_radius(View x, const Matrix& factor) const;
  void update_caution();

  ResidualFunction* function_;
  AnyLoss loss_;
  TrustRegion region_;
  Vector scales_;
  /// The least curvature that a robust loss is given, as a share of its slope.
  double caution_ = 1;
};

}  // namespace switchback::detail
