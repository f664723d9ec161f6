#pragma once

#include <optional>
#include <switchback/optim/residuals.hpp>
#include <switchback/optim/robust_loss.hpp>

#include "constraints/free_space.hpp"

namespace switchback::detail {

/// Residuals and their Jacobian at a point, both of float64.
struct Linearization {
  [[nodiscard]] View residuals() const { return values.elements<double>(); }
  /// In row-major order.
  [[nodiscard]] View slopes() const { return jacobian.elements<double>(); }

  Tensor values;
  Tensor jacobian;
};

/// A problem's residuals, as its objective and as a function of the coordinates that a run moves
/// in.
class ResidualFunction {
 public:
  explicit ResidualFunction(ResidualProblem problem);
  ResidualFunction(const ResidualFunction&) = delete;
  ResidualFunction& operator=(const ResidualFunction&) = delete;
  ~ResidualFunction() = default;

  /// The sum of the loss. It refers to this object.
  Problem sum_of(const AnyLoss& loss);
  /// At a point in the caller's coordinates. There are none where the function is not defined.
  [[nodiscard]] Tensor values(View natural) const;

  /// These are in the run's coordinates, which differ from the caller's under constraints.
  [[nodiscard]] const Params& start() const;
  [[nodiscard]] Vector natural(View x) const;
  Linearization linearize(View x);

 private:
  [[nodiscard]] Tensor call(View natural) const;
  /// The latest answer is kept, since a step starts from the point that was evaluated last.
  const Linearization& by_hand(View natural);
  [[nodiscard]] BlockFunction in_runs_coordinates() const;

  ResidualProblem problem_;
  BlockLayout layout_;
  /// What the tape can record: the residuals or, if they are written by hand, just the point.
  Problem recorded_;
  std::optional<FreeSpace> space_;
  Vector latest_x_;
  std::optional<Linearization> latest_;
};

}  // namespace switchback::detail
