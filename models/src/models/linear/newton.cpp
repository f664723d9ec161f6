#include "models/linear/newton.hpp"

#include <switchback/autodiff.hpp>

namespace switchback::models {
namespace {

std::size_t free_scores(const LinearTask& task) {
  return task.is_shift_free ? task.classes.size() - 1 : 1;
}

}  // namespace

NewtonSolver::NewtonSolver(const LinearProblem& problem, const Coefficients& near)
    : problem_(problem), design_(problem.design()), basis_(problem.whitening()->basis) {
  // U has orthonormal columns, so the coordinates are the mean products of its columns with the
  // scores.
  Tensor scores = reshape(design_.scores(near), {design_.rows(), -1});
  if (problem.task().is_shift_free) {
    scores = view(scores, xt::all(), xt::range(1, scores.shape()[1])) -
             view(scores, xt::all(), xt::range(0, 1));
  }
  point_ = zeros({free_scores(problem.task()), basis_.shape()[1] + 1});
  const auto overlap = [&](const Tensor& point) {
    const Tensor own = reshape(design_.scores(coefficients_of(point)), {design_.rows(), -1});
    const std::size_t width = own.shape()[1];
    return design_.mean_of(
        sum(view(own, xt::all(), xt::range(width - scores.shape()[1], width)) * scores, 1));
  };
  point_ = grad(overlap, point_);
}

bool NewtonSolver::suits(const LinearProblem& problem) {
  const auto size =
      static_cast<double>((problem.design().width() + 1) * free_scores(problem.task()));
  return size <= 2000 && size * size * static_cast<double>(problem.design().rows()) <= 4e11;
}

/// From a column for each free score to the shape of the targets.
Tensor NewtonSolver::for_all_classes(const Tensor& columns) const {
  return problem_.task().is_shift_free ? concatenate({zeros({columns.shape()[0], 1}), columns}, 1)
                                       : flatten(columns);
}

Coefficients NewtonSolver::coefficients_of(const Tensor& point) const {
  const Tensor all = for_all_classes(transpose(point));
  return {matmul(basis_, view(all, xt::range(1, all.shape()[0]))), all[0]};
}

Tensor NewtonSolver::loss_at(const Tensor& point) const {
  const LinearTask& task = problem_.task();
  return design_.mean_of(task.loss(design_.scores(coefficients_of(point)), task.targets));
}

/// No row's loss depends on another's scores, so one gradient has the slopes of all.
Tensor NewtonSolver::slopes_of(const Tensor& scores, const Tensor& targets) const {
  return grad(
      [&](const Tensor& s) { return sum(problem_.task().loss(for_all_classes(s), targets)); },
      scores);
}

/// The mean over the rows of the Kronecker product of a row's matrix with u u'.
Tensor NewtonSolver::mean_of_outer_products(const RowMatrices& matrices) const {
  const std::size_t size = point_.size();
  const Tensor upper = design_.sum_of_blocks([&](std::size_t first, std::size_t end) {
    const auto rows = xt::range(first, end);
    const Tensor U =
        concatenate({ones({end - first, 1}), matmul(design_.standardized(first, end), basis_)}, 1);
    const Tensor scores = matmul(U, transpose(point_));
    std::vector<Tensor> bands;
    for (const Tensor& entries :
         matrices(scores, view(problem_.task().targets, rows), view(design_.shares(), rows))) {
      const Tensor band = matmul(
          transpose(U), reshape(expand_dims(entries, 2) * expand_dims(U, 1), {end - first, -1}));
      static_cast<void>(band.elements<double>());
      bands.push_back(concatenate({zeros({U.shape()[1], size - band.shape()[1]}), band}, 1));
    }
    return concatenate(bands);
  });
  return (triu(upper) + transpose(triu(upper, 1))) / design_.rows();
}

Tensor NewtonSolver::hessian() const {
  return mean_of_outer_products(
      [&](const Tensor& scores, const Tensor& targets, const Tensor& shares) {
        const std::size_t count = scores.shape()[1];
        std::vector<Tensor> rows;
        for (std::size_t k = 0; k < count; ++k) {
          const auto slope = [&](const Tensor& s) {
            return sum(shares * view(slopes_of(s, targets), xt::all(), k));
          };
          rows.push_back(view(grad(slope, scores), xt::all(), xt::range(k, count)));
        }
        return rows;
      });
}

Tensor NewtonSolver::scatter(int power) const {
  return mean_of_outer_products(
      [&](const Tensor& scores, const Tensor& targets, const Tensor& shares) {
        const std::size_t count = scores.shape()[1];
        const Tensor slopes = slopes_of(scores, targets);
        std::vector<Tensor> rows;
        for (std::size_t k = 0; k < count; ++k) {
          const Tensor factors = pow(shares, power) * view(slopes, xt::all(), k);
          rows.push_back(expand_dims(factors, 1) * view(slopes, xt::all(), xt::range(k, count)));
        }
        return rows;
      });
}

/// A step that moves no score by much is safe, even where rounding hides its gain.
Tensor NewtonSolver::shortened(Tensor step, double reach) const {
  constexpr double safe_reach = 0.25;
  const double before = value();
  while (reach > safe_reach && !(loss_at(point_ + step).item() <= before)) {
    reach /= 2;
    step = step / 2;
  }
  return step;
}

/// Where the loss has no minimum, each step moves some score by about 1 and the curvature along it
/// fades. At a minimum the steps vanish instead.
bool NewtonSolver::finish() {
  constexpr std::size_t most_steps = 80;
  const double faded = 1e-11 * problem_.task().curvature;
  for (; steps_ < most_steps; ++steps_) {
    const Tensor H = hessian();
    if (!all(isfinite(H))) {
      return false;
    }
    curvature_ = inference::whiten(H, faded);
    const Tensor gradient =
        flatten(grad([&](const Tensor& point) { return loss_at(point); }, point_));
    const Tensor step =
        reshape(-matmul(curvature_.basis, matmul(gradient, curvature_.basis)), point_.shape());
    const double reach = amax(abs(design_.scores(coefficients_of(step)))).item();
    if (!std::isfinite(reach)) {
      return false;
    }
    point_ = point_ + shortened(step, reach);
    if (reach < (steps_ < most_steps / 2 ? 1e-6 : 1e-3)) {
      ++steps_;
      return true;
    }
  }
  return false;
}

Tensor NewtonSolver::to_estimates() const {
  const auto estimates = [&](const Tensor& point) {
    const auto [weights, intercept] =
        design_.on_data_scale(coefficients_of(reshape(point, point_.shape())));
    return concatenate({flatten(intercept), flatten(weights)});
  };
  return jacobian(estimates, flatten(point_));
}

}  // namespace switchback::models
