#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <switchback/autodiff.hpp>
#include <switchback/optim/least_squares.hpp>

#include "least_squares/root_test.hpp"
#include "objective/objective.hpp"

namespace switchback::detail {

namespace {

using Clock = std::chrono::steady_clock;

/// Of each equation: its value, or how much it changes as each element does by its own size.
Vector sizes_at_start(const ResidualProblem& problem, const Bounds& bounds) {
  ResidualFunction function(problem);
  Vector x = flatten(function.start());
  if (!problem.start.has_constraints()) {
    Walls(bounds, {}, problem.start).shrink(0, x);
  }
  if (function.values(function.natural(x)).size() == 0) {
    return {};
  }
  const Linearization here = function.linearize(x);
  Vector sizes(here.values.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    sizes[i] = std::abs(here.residuals()[i]);
    for (std::size_t j = 0; j < x.size(); ++j) {
      const double change = here.slopes()[i * x.size() + j] * (x[j] == 0 ? 1 : x[j]);
      sizes[i] = std::max(sizes[i], std::isfinite(change) ? std::abs(change) : 0);
    }
  }
  return sizes;
}

/// Weights that bring the equations to one size, if a large one would hide a small one in their sum
/// of squares, or the squares would leave the range of double.
std::optional<Tensor> balancing_weights(const ResidualProblem& problem, const Bounds& bounds) {
  Vector sizes;
  try {
    sizes = sizes_at_start(problem, bounds);
  } catch (const ShapeError&) {  // which the run will report
    return std::nullopt;
  }
  const double most = largest(sizes);
  const auto is_hidden = [&](double size) { return size > 0 && size < 1e-3 * most; };
  const bool is_extreme = most > 1e30 || (most > 0 && most < 1e-30);
  if (!is_extreme && std::ranges::none_of(sizes, is_hidden)) {
    return std::nullopt;
  }
  std::ranges::transform(sizes, sizes.begin(), normalizer);
  return plain_tensor(sizes);
}

ResidualProblem weighted(const ResidualProblem& problem, const Tensor& weights) {
  const auto weigh = [weights](const Tensor& rows) {
    const std::size_t count = weights.size();
    if (rows.size() % count != 0) {
      throw Error("solve: the number of equations changed. Return as many at each point.");
    }
    const Tensor matrix = reshape(cast<double>(rows), {count, rows.size() / count});
    return reshape(matrix * reshape(weights, {count, 1}), rows.shape());
  };
  if (problem.recorded) {
    return {.start = problem.start,
            .recorded = [=](Blocks blocks) { return weigh(problem.recorded(std::move(blocks))); }};
  }
  return {.start = problem.start,
          .values = [=](View x) { return weigh(problem.values(x)); },
          .jacobian = [=](View x) { return weigh(problem.jacobian(x)); }};
}

/// One or two least-squares runs within one budget.
class RootSearch {
 public:
  RootSearch(const ResidualProblem& problem, const Options& options)
      : problem_(problem),
        options_(options),
        budget_(options.max_evaluations, options.max_seconds),
        function_(problem) {}

  FlatFit run() {
    const std::optional<Tensor> weights = balancing_weights(problem_, options_.bounds);
    found_ = fit_residuals(weights ? weighted(problem_, *weights) : problem_, {}, options_).found;
    judge();
    if (weights) {
      unweigh();
    }
    if (weights && (found_.status == Status::no_root || found_.status == Status::stalled)) {
      go_on_unweighted();
    }
    Tensor residuals = function_.values(found_.x);
    return {std::move(found_), std::move(residuals)};
  }

 private:
  void judge() {
    if (!found_.converged() && found_.status != Status::stalled) {
      return;
    }
    const Footing footing = found_.converged() ? Footing::minimum : Footing::dead_end;
    try {
      std::optional<Vector> root =
          root_near(problem_, found_.x, footing, options_, budget_, found_.evaluations);
      if (root || footing == Footing::minimum) {
        conclude(std::move(root));
      }
    } catch (BudgetSpent& spent) {
      found_.status = spent.stop.status;
      found_.reason = std::move(spent.stop.reason);
    }
  }

  void conclude(std::optional<Vector> root) {
    if (!root) {
      const Tensor left = function_.values(found_.x);
      found_.status = Status::no_root;
      found_.reason = fmt::format(
          "|e| has a minimum of {:.3g} here, which is not 0; any root lies elsewhere, so try "
          "another start",
          norm(left.elements<double>()));
      return;
    }
    found_.status = Status::converged;
    found_.reason = "each equation is 0 to within its rounding";
    if (*root != found_.x) {
      found_.x = std::move(*root);
      found_.value = value_at(found_.x, found_.gradient);
    }
  }

  double value_at(View x, std::span<double> gradient) {
    return flat_objective(function_.sum_of({}))(x, {}, gradient);
  }

  /// Restates the result for the caller's own equations.
  void unweigh() {
    if (!std::isfinite(found_.value)) {
      return;
    }
    Vector gradient(found_.x.size());
    for (Snapshot<Vector>& snapshot : found_.history) {
      snapshot.value = value_at(snapshot.x, gradient);
      snapshot.largest_gradient = largest(gradient);
    }
    found_.value = value_at(found_.x, found_.gradient);
  }

  /// Without a root, weights move the minimum.
  void go_on_unweighted() {
    if (!std::isnormal(found_.value) || found_.evaluations >= options_.max_evaluations) {
      return;
    }
    FlatResult rest = fit_residuals(restarted_at(problem_, found_.x), {}, options_left()).found;
    rest.iterations += found_.iterations;
    rest.evaluations += found_.evaluations;
    if (!rest.history.empty()) {
      found_.history.insert(found_.history.end(), rest.history.begin() + 1, rest.history.end());
      rest.history = std::move(found_.history);
    }
    found_ = std::move(rest);
    judge();
  }

  /// The checkpoint is of the first run, so a resumed search repeats the second.
  [[nodiscard]] Options options_left() const {
    const double seconds = std::chrono::duration<double>(Clock::now() - began_).count();
    Options left = options_;
    left.max_iterations -= std::min(found_.iterations, left.max_iterations);
    left.max_evaluations -= found_.evaluations;
    left.max_seconds = std::max(left.max_seconds - seconds, 1e-9);
    left.checkpoint = {};
    return left;
  }

  const ResidualProblem& problem_;
  const Options& options_;
  Clock::time_point began_ = Clock::now();
  Budget budget_;
  ResidualFunction function_;
  FlatResult found_;
};

}  // namespace

FlatFit find_root(const ResidualProblem& problem, const Options& options) {
  return RootSearch(problem, options).run();
}

}  // namespace switchback::detail
