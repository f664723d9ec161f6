// Fitting by least squares, and solving equations.
#pragma once

#include <switchback/optim/residuals.hpp>
#include <switchback/optim/robust_loss.hpp>

namespace switchback {

template <class X>
struct LeastSquaresResult : Result<X> {
  /// At x, in the shape that the function gives them. Empty if it is not defined there.
  xt::xarray<double> residuals{};
};

template <class X>
inline constexpr bool prints_as_text<LeastSquaresResult<X>> = true;

namespace detail {

struct FlatFit {
  FlatResult found;
  Tensor residuals;
};

FlatFit fit_residuals(const ResidualProblem& problem, const AnyLoss& loss, const Options& options);
FlatFit find_root(const ResidualProblem& problem, const Options& options);

template <class Found>
LeastSquaresResult<Found> in_callers_type(FlatFit fit, const ResidualTask<Found>& task) {
  return {in_callers_type(std::move(fit.found), task.restore), fit.residuals.array()};
}

}  // namespace detail

/// Looks for a local minimum of the sum of the squared residuals, by Levenberg-Marquardt.
/// `residuals` is any function that `jacobian` takes, or is made by `with_jacobian`.
template <class X, detail::ResidualsOf<X> F>
auto least_squares(F&& residuals, const X& start, const Options& options = {}) {
  const auto task = detail::make_residual_task(residuals, start);
  return detail::in_callers_type(detail::fit_residuals(task.problem, {}, options), task);
}

/// The same for the sum of a loss of each squared residual, which is then the result's value.
template <class X, detail::ResidualsOf<X> F, RobustLoss L>
auto least_squares(F&& residuals, const X& start, const L& loss, const Options& options = {}) {
  const auto task = detail::make_residual_task(residuals, start);
  return detail::in_callers_type(detail::fit_residuals(task.problem, loss, options), task);
}

/// Looks for a point where all the `equations` are 0, by minimizing their sum of squares. It is
/// `converged` only where each is 0 to within its own rounding, and `no_root` at any other minimum.
template <class X, detail::ResidualsOf<X> F>
auto solve(F&& equations, const X& start, const Options& options = {}) {
  const auto task = detail::make_residual_task(equations, start);
  return detail::in_callers_type(detail::find_root(task.problem, options), task);
}

}  // namespace switchback
