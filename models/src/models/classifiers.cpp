// The models that predict a class from linear scores.
#include <switchback/autodiff.hpp>
#include <switchback/models/kinds.hpp>

#include "models/classes.hpp"
#include "models/linear/errors.hpp"
#include "models/linear/hinge.hpp"

namespace switchback {
namespace {

using namespace models;

/// A loss of the margin y s, summed over the classes that are each taken against the rest.
LinearTask margin_task(std::string kind, const Dataset& data, Tensor (*of_margin)(const Tensor&)) {
  Classes classes = classes_of(data, kind);
  const auto loss = [of_margin](const Tensor& scores, const Tensor& y) {
    return sum_for_each_row(of_margin(y * scores));
  };
  const Tensor signs = classes.signs();
  return {std::move(kind), loss, signs, std::move(classes.values)};
}

}  // namespace

ModelFit fit(const Logistic& /*kind*/, const Dataset& data, const FitOptions& options) {
  LinearTask task =
      margin_task("logistic", data, [](const Tensor& margin) { return softplus(-margin); });
  if (task.classes.size() > 2) {
    return fit(Softmax{}, data, options);
  }
  task.curvature = 0.1;
  return fit_likelihood({std::move(task), data, options});
}

ModelFit fit(const Softmax& /*kind*/, const Dataset& data, const FitOptions& options) {
  const auto loss = [](const Tensor& scores, const Tensor& indicators) {
    return logsumexp(scores, 1) - sum(scores * indicators, 1);
  };
  Classes classes = classes_of(data, "softmax");
  const double curvature = 0.5 / static_cast<double>(classes.values.size());
  return fit_likelihood(
      {{"softmax", loss, classes.indicators, std::move(classes.values), {}, curvature, true},
       data,
       options});
}

ModelFit fit(const SVM& kind, const Dataset& data, const FitOptions& options) {
  const auto hinge = [](const Tensor& margin) { return relu(1 - margin); };
  const auto squared_hinge = [](const Tensor& margin) { return square(relu(1 - margin)); };
  FitOptions with_l2 = options;
  with_l2.l2 = options.l2.value_or(1 / total_weight(data));
  const LinearProblem problem(margin_task("svm", data, kind.squared ? +squared_hinge : +hinge),
                              data, with_l2);
  return kind.squared || !problem.chooses_method() ? fit_by_descent(problem) : fit_hinge(problem);
}

ModelFit fit(const Perceptron& /*kind*/, const Dataset& data, const FitOptions& options) {
  // Unlike relu, this has its full slope at 0.
  LinearTask task = margin_task(
      "perceptron", data, [](const Tensor& margin) { return where(margin <= 0, -margin, 0); });
  task.habits = {.stochastic = [](std::size_t /*steps*/) -> Method { return SGD{.step = 1.0}; },
                 .batch_size = 1,
                 .least_steps = 0};
  return fit_by_descent({std::move(task), data, options});
}

ModelFit fit(const Adaline& /*kind*/, const Dataset& data, const FitOptions& options) {
  // (y - s)^2 = (1 - y s)^2, since y^2 = 1.
  LinearTask task =
      margin_task("adaline", data, [](const Tensor& margin) { return 0.5 * square(1 - margin); });
  const Design design(data,
                      options.standardize ? Design::Scaling::standard : Design::Scaling::none);
  // No step of this length overshoots its own row.
  const Tensor lengths = 1 + sum(square(design.standardized(0, data.rows())), 1);
  const double first_step = 1 / (amax(lengths * design.shares()).item() + options.l2.value_or(0));
  task.habits = {.stochastic = [=](std::size_t steps) -> Method {
                   return SGD{.step = CosineDecay{first_step, steps}};
                 },
                 .batch_size = 1};
  return fit_by_descent({std::move(task), data, options});
}

}  // namespace switchback
