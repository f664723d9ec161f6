// Newton's method for an unpenalized likelihood of linear scores. It gives the last digits, the
// curvature that standard errors need, and the directions in which there is no best value.
#pragma once

#include "models/linear/problem.hpp"

namespace switchback::models {

/// Its coordinates are those of U = [1, Z B], whose columns are orthonormal in the mean. They form
/// a matrix with a row for each score. Of classes whose scores are shift-free, the first stays 0.
class NewtonSolver {
 public:
  /// The problem must have a whitening.
  NewtonSolver(const LinearProblem& problem, const Coefficients& near);

  /// Whether its matrices are small enough to form in some seconds.
  static bool suits(const LinearProblem& problem);

  /// Steps until the scores stay put. Says whether they did.
  bool finish();

  [[nodiscard]] std::size_t steps() const { return steps_; }
  [[nodiscard]] double value() const { return loss_at(point_).item(); }
  [[nodiscard]] Coefficients coefficients() const { return coefficients_of(point_); }

  /// Of the mean loss's Hessian. A flat direction is one along which the loss falls for ever.
  [[nodiscard]] const inference::Whitening& curvature() const { return curvature_; }

  /// The mean of g g' for each row's gradient g, times its share to the given `power`.
  [[nodiscard]] Tensor scatter(int power) const;

  /// From the coordinates to the estimates on the data's scale, in the order of a fit's names.
  [[nodiscard]] Tensor to_estimates() const;

 private:
  /// For a block of rows: each one's matrix over the scores, by its rows from the diagonal on.
  using RowMatrices = std::function<std::vector<Tensor>(const Tensor& scores, const Tensor& targets,
                                                        const Tensor& shares)>;

  [[nodiscard]] Tensor for_all_classes(const Tensor& columns) const;
  [[nodiscard]] Coefficients coefficients_of(const Tensor& point) const;
  [[nodiscard]] Tensor loss_at(const Tensor& point) const;
  [[nodiscard]] Tensor slopes_of(const Tensor& scores, const Tensor& targets) const;
  [[nodiscard]] Tensor mean_of_outer_products(const RowMatrices& matrices) const;
  [[nodiscard]] Tensor hessian() const;
  [[nodiscard]] Tensor shortened(Tensor step, double reach) const;

  const LinearProblem& problem_;
  const Design& design_;
  Tensor basis_;
  Tensor point_;
  inference::Whitening curvature_;
  std::size_t steps_ = 0;
};

}  // namespace switchback::models
