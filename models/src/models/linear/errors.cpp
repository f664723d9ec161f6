#include "models/linear/errors.hpp"

#include <switchback/autodiff.hpp>

#include "inference/assembly.hpp"
#include "models/linear/newton.hpp"

namespace switchback::models {
namespace {

using namespace inference;

bool wants_errors(const LinearProblem& problem) {
  return problem.options().errors && !problem.is_penalized() && !problem.by_epochs();
}

bool can_have_errors(const LinearProblem& problem) {
  return wants_errors(problem) && NewtonSolver::suits(problem);
}

/// Errors need centred features. A run on the raw ones has its minimum found again with those.
ModelFit with_scaled_features(ModelFit (*fit_problem)(const LinearProblem&),
                              const LinearProblem& problem, const Summary& run) {
  FitOptions options = problem.options();
  options.method.reset();
  options.run = {};
  ModelFit fit = fit_problem({problem.task(), problem.data(), options});
  fit.iterations += run.iterations;
  fit.evaluations += run.evaluations;
  return fit;
}

ModelFit without_errors(const LinearProblem& problem, const Trained& run) {
  ModelFit fit = problem.fit_at(run, problem.coefficients(run.x));
  if (problem.is_penalized()) {
    fit.notes.emplace_back("A penalty biases the estimates, so there are no standard errors.");
  } else if (wants_errors(problem) && !NewtonSolver::suits(problem)) {
    fit.notes.emplace_back("There are too many parameters for standard errors.");
  }
  return fit;
}

/// An estimate's verdict holds for each class that has one of its own.
std::vector<bool> for_each_class(const std::vector<bool>& verdicts, const LinearTask& task) {
  const std::size_t classes = task.is_shift_free ? task.classes.size() : 1;
  std::vector<bool> all;
  for (const bool verdict : verdicts) {
    for (std::size_t k = 0; k < classes; ++k) {
      all.push_back(verdict && (k != 0 || classes == 1));
    }
  }
  return all;
}

void doubt_collinear(ModelFit& fit, const LinearProblem& problem) {
  const Design& design = problem.design();
  const Tensor intercept = expand_dims(design.centre() * design.inverse_scale(), 0);
  std::vector<bool> moves =
      problem.whitening()->moves(concatenate({intercept, eye(design.width())}), 1e-6);
  moves[0] = moves[0] && norm(intercept).item() > 1e-9;
  add_doubt(fit, Doubt::Kind::not_identified, for_each_class(moves, problem.task()),
            "these columns are collinear or constant, so the data cannot settle their weights. "
            "Leave one out, or add an L2 penalty.");
}

void declare_unbounded(ModelFit& fit, const std::vector<bool>& concerned) {
  fit.status = Status::diverged;
  fit.reason =
      fit.model.is_classifier()
          ? "the classes are separable, wholly or in part, so the likelihood has no maximum"
          : "the counts are all 0 in a part of the data that the features make separable, so the "
            "likelihood has no maximum";
  add_doubt(
      fit, Doubt::Kind::unbounded, concerned,
      "the fit gets better for ever as these grow, so they have no estimates. Add an L2 penalty.");
}

/// Without Newton's method, only classes that lie wholly apart can be told.
ModelFit checked_for_separation(const LinearProblem& problem, const Trained& run) {
  ModelFit fit = without_errors(problem, run);
  const Dataset& data = problem.data();
  if (fit.model.is_classifier() && !problem.is_penalized() && !problem.by_epochs() &&
      static_cast<bool>(all(fit.model.predict(data.X) == data.y))) {
    declare_unbounded(fit, std::vector(fit.names.size(), true));
  }
  return fit;
}

void add_likelihood_errors(ModelFit& fit, const LinearProblem& problem,
                           const NewtonSolver& solver) {
  const Dataset& data = problem.data();
  const double count = total_weight(data);
  const Tensor map = solver.to_estimates();
  const Whitening& curvature = solver.curvature();
  if (curvature.flat.size() != 0) {
    declare_unbounded(fit, curvature.moves(map, 1e-4));
  }
  Tensor basis = curvature.basis;
  std::optional<Tensor> scores;
  if (problem.options().errors == Errors::sandwich) {
    scores = matmul(transpose(basis), matmul(solver.scatter(1), basis));
  } else if (problem.options().errors == Errors::scores) {
    basis =
        matmul(basis, whiten(matmul(transpose(basis), matmul(solver.scatter(1), basis)), 0).basis);
  }
  set_covariance(fit, covariance_of(matmul(map, basis), scores) / count);
  set_likelihood(fit, -count * fit.value, map.shape()[1], count);
}

/// Ends a run whose loss is falling toward 0, as it does for classes that lie wholly apart.
struct PerfectFit {
  [[nodiscard]] static std::optional<Stop> check(const Iterate& at) {
    return at.value < 1e-10 ? std::optional(Stop{Status::stopped, "the loss is all but 0"})
                            : std::nullopt;
  }
};

/// Where the loss has no minimum its gradient still fades, which ends the search soon.
FitOptions until_gradient_fades(const LinearProblem& problem, double norm) {
  FitOptions options = problem.options();
  if (options.run.stop.empty()) {
    options.run.stop = SmallGradient{norm};
  }
  return options;
}

/// The objective's Hessian is I in whitened coordinates, so each step along the gradient is
/// Newton's. The first solves the problem, and the others mend its rounding.
Trained solve_squares(const LinearProblem& problem) {
  constexpr std::size_t steps = 3;
  const auto objective = [&](const Params& point) {
    return problem.objective(problem.task().loss, point);
  };
  Trained run;
  run.x = problem.start();
  for (; run.evaluations < steps; ++run.evaluations) {
    for (const auto& [name, slopes] : grad(objective, run.x)) {
      run.x[name] -= slopes;
    }
  }
  run.iterations = steps;
  run.value = objective(run.x).item();
  const bool is_finite = std::isfinite(run.value);
  run.status = is_finite ? Status::converged : Status::diverged;
  run.reason =
      is_finite ? "solved in closed form" : "the squared errors overflow; scale the target down";
  return run;
}

}  // namespace

ModelFit fit_squares(const LinearProblem& problem) {
  if (problem.options().errors == Errors::scores) {
    throw Error("linear has errors from the Hessian or the sandwich. Ask for one of those.");
  }
  const Trained run = problem.is_whitened() ? solve_squares(problem)
                                            : problem.minimize(problem.task().loss, problem.start(),
                                                               problem.options());
  if (!run.converged() || !can_have_errors(problem)) {
    return without_errors(problem, run);
  }
  if (!problem.is_scaled()) {
    return with_scaled_features(fit_squares, problem, run);
  }
  ModelFit fit = problem.fit_at(run, problem.coefficients(run.x));
  doubt_collinear(fit, problem);
  const Dataset& data = problem.data();
  const NewtonSolver solver(problem, problem.coefficients(run.x));
  const double total = total_weight(data);
  SquaresFit squares{2 * total * run.value, data.rows(), solver.to_estimates() / std::sqrt(total)};
  if (problem.options().errors == Errors::sandwich) {
    squares.scores = solver.scatter(2) * total / data.rows();
  }
  set_from_squares(fit, squares);
  allow_for_weights(fit, data.weights);
  return fit;
}

ModelFit fit_likelihood(const LinearProblem& problem) {
  const LinearTask& task = problem.task();
  if (!can_have_errors(problem)) {
    const bool may_run_off =
        !problem.is_penalized() && !problem.by_epochs() && !task.classes.empty();
    FitOptions options = problem.options();
    if (may_run_off && options.run.stop.empty()) {
      options.run.stop = PerfectFit{};
    }
    return checked_for_separation(problem, problem.minimize(task.loss, problem.start(), options));
  }
  const double faded = 1e-8 * task.curvature;
  Trained run = problem.minimize(task.loss, problem.start(), until_gradient_fades(problem, faded));
  const bool has_faded =
      hypot(norm(run.gradient["weights"]), norm(run.gradient["intercept"])).item() <= 1.001 * faded;
  if (!run.converged() && !has_faded &&
      (run.status != Status::stalled || !problem.chooses_method())) {
    return checked_for_separation(problem, run);
  }
  if (!problem.is_scaled()) {
    return with_scaled_features(fit_likelihood, problem, run);
  }
  NewtonSolver solver(problem, problem.coefficients(run.x));
  const bool has_settled = solver.finish();
  run.status = has_settled ? Status::converged : Status::stalled;
  run.reason = has_settled ? "Newton's step no longer moves the scores"
                           : "Newton's steps do not settle; add an L2 penalty";
  run.value = solver.value();
  run.iterations += solver.steps();
  run.evaluations += solver.steps();
  ModelFit fit = problem.fit_at(run, solver.coefficients());
  doubt_collinear(fit, problem);
  if (has_settled) {
    add_likelihood_errors(fit, problem, solver);
  }
  return fit;
}

}  // namespace switchback::models
