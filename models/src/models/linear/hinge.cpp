// The method of multipliers. With z = 1 - y s, the hinge is the most of a z for a from 0 to 1.
// Holding a near its last value rounds the kink off, which L-BFGS can minimize. The best a there is
// the next multiplier, and the mean of max(0, z) - a z is a duality gap.
#include "models/linear/hinge.hpp"

#include <chrono>
#include <switchback/autodiff.hpp>

namespace switchback::models {
namespace {

Tensor best_multipliers(const Tensor& z, const Tensor& last, double width) {
  return clip(last + z / width, 0, 1);
}

/// What the rounds so far have left of the budgets.
FitOptions remaining(FitOptions options, const Summary& spent, double seconds) {
  Options& run = options.run;
  run.max_iterations -= std::min(run.max_iterations, spent.iterations);
  run.max_evaluations -= std::min(run.max_evaluations - 1, spent.evaluations);
  run.max_seconds = std::max(run.max_seconds - seconds, 1e-9);
  return options;
}

}  // namespace

Tensor sum_for_each_row(const Tensor& terms) {
  return terms.dimension() == 2 ? sum(terms, 1) : terms;
}

ModelFit fit_hinge(const LinearProblem& problem) {
  constexpr int most_rounds = 100;
  const FitOptions& options = problem.options();
  if (!options.run.checkpoint.path.empty()) {
    throw Error(
        "the hinge's own method runs in rounds, and cannot keep a checkpoint. Choose an optimizer, "
        "or the squared hinge.");
  }
  const Design& design = problem.design();
  const Tensor& y = problem.task().targets;
  const auto began = std::chrono::steady_clock::now();
  Tensor multipliers = zeros_like(y);
  double width = 1;
  const auto rounded = [&](const Tensor& scores, const Tensor& signs) {
    const Tensor z = 1 - signs * scores;
    const Tensor a = best_multipliers(z, multipliers, width);
    return sum_for_each_row(a * z - width / 2 * square(a - multipliers));
  };
  Trained all;
  all.x = problem.start();
  for (int round = 0; round < most_rounds; ++round, width = std::max(width / 4, 1e-3)) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    Trained run = problem.minimize(rounded, all.x, remaining(options, all, taken.count()));
    const Tensor scores = design.scores(problem.coefficients(run.x));
    const Tensor z = 1 - y * scores;
    run.value += design.mean_of(sum_for_each_row(relu(z)) - rounded(scores, y)).item();
    multipliers = best_multipliers(z, multipliers, width);
    const double gap = design.mean_of(sum_for_each_row(relu(z) - multipliers * z)).item();
    run.iterations += all.iterations;
    run.evaluations += all.evaluations;
    all = std::move(run);
    if (all.converged() && gap <= 10 * options.run.tolerance * all.value + 1e-15) {
      all.reason = fmt::format("the duality gap is {:.1e}", gap);
      break;
    }
    if (!all.converged() && all.status != Status::stalled) {
      break;
    }
    all.status = Status::stalled;
    all.reason = fmt::format(
        "the duality gap stays at {:.1e}; try a larger L2 penalty, or the squared hinge", gap);
  }
  return problem.fit_at(all, problem.coefficients(all.x));
}

}  // namespace switchback::models
