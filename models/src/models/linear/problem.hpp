// A loss of linear scores, with its penalties, as an objective for any optimizer.
#pragma once

#include "inference/whitening.hpp"
#include "models/design.hpp"
#include "models/training.hpp"

namespace switchback::models {

/// From scores and targets, a term for each row.
using Loss = std::function<Tensor(const Tensor& scores, const Tensor& targets)>;

struct LinearTask {
  std::string kind;
  Loss loss;
  Tensor targets;  ///< a vector, or a column for each class
  std::vector<double> classes{};
  Tensor first_intercept{};
  double curvature = 1;  ///< of the loss in a score, roughly
  /// Whether only the differences between a row's scores count.
  bool is_shift_free = false;
  Habits habits{};
};

/// Left to itself it works in coordinates in which the features are uncorrelated.
class LinearProblem {
 public:
  LinearProblem(LinearTask task, const Dataset& data, const FitOptions& options);

  [[nodiscard]] const LinearTask& task() const { return task_; }
  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] const FitOptions& options() const { return options_; }
  [[nodiscard]] const Design& design() const { return design_; }
  [[nodiscard]] bool is_penalized() const { return l2_ != 0 || options_.l1 != 0; }
  /// Whether the caller has left the choice of a method to the model, and it takes no epochs.
  [[nodiscard]] bool chooses_method() const { return !options_.method && !by_epochs(); }
  [[nodiscard]] bool by_epochs() const { return runs_by_epochs(options_, task_.habits); }

  /// Raw features keep their meaning in any coordinates, unless the caller is to see each step.
  [[nodiscard]] bool is_scaled() const { return options_.standardize || chooses_method(); }

  /// Whether the point is in whitened coordinates, where the mean squared score has the Hessian I.
  [[nodiscard]] bool is_whitened() const { return basis_.has_value(); }
  /// Of Z' Z / n, plus the L2 penalty over the task's curvature. Null for too many features.
  [[nodiscard]] const inference::Whitening* whitening() const;

  [[nodiscard]] Params start() const;
  [[nodiscard]] Coefficients coefficients(const Params& point) const;

  /// Without the L1 penalty, which the optimizer adds.
  [[nodiscard]] Tensor objective(const Loss& loss, const Params& point,
                                 const std::optional<Tensor>& some = {}) const;

  [[nodiscard]] Trained minimize(const Loss& loss, const Params& start,
                                 const FitOptions& options) const;

  /// With no standard errors yet.
  [[nodiscard]] ModelFit fit_at(const Trained& run, const Coefficients& found) const;

 private:
  [[nodiscard]] Design::Scaling scaling() const;
  [[nodiscard]] Tensor gram(const std::optional<Tensor>& basis) const;

  LinearTask task_;
  const Dataset& data_;
  const FitOptions& options_;
  double l2_;
  Design design_;
  Tensor penalty_units_;  ///< what each weight of Z is multiplied by before it is penalized
  mutable std::optional<inference::Whitening> whitening_;
  std::optional<Tensor> basis_;
};

/// For a model with no standard errors.
ModelFit fit_by_descent(const LinearProblem& problem);

}  // namespace switchback::models
