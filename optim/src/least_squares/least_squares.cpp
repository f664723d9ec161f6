#include <switchback/optim/least_squares.hpp>

#include "least_squares/levenberg_marquardt.hpp"
#include "require.hpp"

namespace switchback::detail {

namespace {

void require_no_penalty(const Penalty& penalty) {
  if (!penalty.l1.empty() || !penalty.l2.empty()) {
    throw Error(
        "a least-squares run takes no penalty. Add the residuals sqrt(l2 / 2) x for an L2 "
        "penalty, and minimize the sum with another method for an L1 penalty.");
  }
}

}  // namespace

FlatFit fit_residuals(const ResidualProblem& problem, const AnyLoss& loss, const Options& options) {
  require_no_penalty(options.penalty);
  ResidualFunction function(problem);
  require_dense_size("Levenberg-Marquardt", BlockLayout(function.start().values()).size(),
                     "Minimize the sum of squares with LBFGS or NewtonCG.");
  const Method method{LevenbergMarquardt(function, loss)};
  FlatResult found = Session(function.sum_of(loss), method, options).finish();
  Tensor residuals = function.values(found.x);
  return {std::move(found), std::move(residuals)};
}

}  // namespace switchback::detail
