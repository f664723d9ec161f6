#include "models/linear/problem.hpp"

#include <switchback/autodiff.hpp>

#include "inference/assembly.hpp"

namespace switchback::models {

LinearProblem::LinearProblem(LinearTask task, const Dataset& data, const FitOptions& options)
    : task_(std::move(task)),
      data_(data),
      options_(options),
      l2_(options.l2.value_or(0)),
      design_(data, scaling()),
      penalty_units_(options.standardize ? ones({design_.width()}) : design_.inverse_scale()) {
  require_valid_penalties(options);
  if (options.l1 == 0 && chooses_method() && whitening() != nullptr) {
    basis_ = whitening()->basis;
  }
}

Design::Scaling LinearProblem::scaling() const {
  if (!is_scaled()) {
    return Design::Scaling::none;
  }
  return task_.kind == "linear" ? Design::Scaling::exact : Design::Scaling::standard;
}

const inference::Whitening* LinearProblem::whitening() const {
  constexpr std::size_t most_features = 2000;
  if (!whitening_ && design_.width() <= most_features) {
    whitening_ = inference::whiten_columns([&](const auto& basis) { return gram(basis); });
  }
  return whitening_ ? &*whitening_ : nullptr;
}

/// Under a penalty it only has to speed up a search, so some of the rows will do.
Tensor LinearProblem::gram(const std::optional<Tensor>& basis) const {
  const std::size_t enough = 200 * std::max(design_.width(), 50UZ);
  const std::size_t step = l2_ != 0 && task_.kind != "linear" ? design_.rows() / enough + 1 : 1;
  const Tensor total = design_.sum_of_blocks([&](std::size_t first, std::size_t end) {
    const Tensor roots = sqrt(view(design_.shares(), xt::range(first, end, step)));
    return inference::gram_of(expand_dims(roots, 1) * design_.standardized(first, end, step),
                              basis);
  });
  const Tensor ridge = diag(std::sqrt(l2_ / task_.curvature) * penalty_units_);
  return total * step / design_.rows() + inference::gram_of(ridge, basis);
}

Params LinearProblem::start() const {
  Shape shape = task_.targets.shape();
  shape[0] = basis_ ? basis_->shape()[1] : design_.width();
  return {{"weights", zeros(shape)},
          {"intercept", task_.first_intercept + zeros(std::span(shape).subspan(1))}};
}

Coefficients LinearProblem::coefficients(const Params& point) const {
  return {basis_ ? matmul(*basis_, point["weights"]) : point["weights"], point["intercept"]};
}

Tensor LinearProblem::objective(const Loss& loss, const Params& point,
                                const std::optional<Tensor>& some) const {
  const Coefficients now = coefficients(point);
  const Tensor scores = design_.scores(now, some);
  Tensor total = design_.mean_of(loss(scores, some ? task_.targets[*some] : task_.targets), some);
  if (l2_ != 0) {
    total += l2_ / 2 * sum(square(now.weights * along_rows(penalty_units_, now.weights)));
  }
  // Of equally good points, this picks the one whose classes balance. It is 0 there.
  if (task_.is_shift_free && !some) {
    const double stiffness = task_.curvature / static_cast<double>(task_.classes.size());
    total += stiffness * square(sum(now.intercept));
    total += options_.l1 == 0 ? stiffness * sum(square(sum(point["weights"], 1))) : Tensor();
  }
  return total;
}

Trained LinearProblem::minimize(const Loss& loss, const Params& start,
                                const FitOptions& options) const {
  const Tensor& weights = start["weights"];
  Params l1;
  if (options_.l1 != 0) {
    l1.add("weights", options_.l1 * along_rows(penalty_units_, weights) + zeros_like(weights));
  }
  const auto of_rows = [&](const Params& point, const auto& some) {
    return objective(loss, point, some);
  };
  return train(of_rows, start, design_.rows(), options, task_.habits, l1);
}

ModelFit LinearProblem::fit_at(const Trained& run, const Coefficients& found) const {
  const auto [weights, intercept] = design_.on_data_scale(found);
  Params estimates{{"intercept", intercept}};
  const xt::xarray<double> values = weights.array();
  for (std::size_t j = 0; std::string& name : encoded_names(data_.schema)) {
    estimates.add(std::move(name), xt::view(values, j++));
  }
  ModelFit fit = make_fit(
      inference::begin_inference(run, std::move(estimates), options_.level),
      {task_.kind, data_.schema, task_.classes, {{"weights1", weights}, {"biases1", intercept}}},
      data_);
  fit.finished_epochs = run.finished_epochs;
  name_by_classes(fit);
  return fit;
}

ModelFit fit_by_descent(const LinearProblem& problem) {
  const Trained run = problem.minimize(problem.task().loss, problem.start(), problem.options());
  return problem.fit_at(run, problem.coefficients(run.x));
}

}  // namespace switchback::models
