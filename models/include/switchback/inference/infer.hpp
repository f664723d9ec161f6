// From a likelihood, or from residuals, to standard errors in one call.
#pragma once

#include <functional>
#include <switchback/inference/inference.hpp>
#include <switchback/optim/method.hpp>
#include <switchback/optim/options.hpp>
#include <switchback/optim/robust_loss.hpp>

namespace switchback {

struct InferenceOptions {
  Errors errors = Errors::hessian;
  double level = 0.95;
  /// For BIC. By default, the number of terms that the function returns, if that is above 1.
  std::optional<double> observations{};
  /// By default L-BFGS, or Levenberg-Marquardt for residuals.
  std::optional<Method> method{};
  Options run{};
};

using ArrayFunction = std::function<Tensor(const Params&)>;

/// The most elements that the calls below take, since they form a dense matrix of them.
inline constexpr std::size_t max_inferred = 5000;

/// Maximizes a likelihood from `start`, within its constraints. The function returns the negative
/// log-likelihood: one number, or a term for each observation along its first axis, which
/// `Errors::sandwich` and `Errors::scores` need.
Inference infer(const ArrayFunction& negative_log_likelihood, const Params& start,
                const InferenceOptions& options = {});

/// `least_squares`, with errors for residuals of equal and unknown variance. `value` is their sum
/// of squares.
Inference infer_least_squares(const ArrayFunction& residuals, const Params& start,
                              const InferenceOptions& options = {});

/// The same with a robust loss, whose errors are always the sandwich.
Inference infer_least_squares(const ArrayFunction& residuals, const Params& start,
                              const detail::AnyLoss& loss, const InferenceOptions& options = {});

}  // namespace switchback
