#include "models/training.hpp"

#include <switchback/optim.hpp>

#include "text/words.hpp"

namespace switchback {
namespace models {
namespace {

Trained train_by_epochs(const RowsObjective& objective, const Params& start, std::size_t rows,
                        const FitOptions& options, const Habits& habits, const PerElement& l1) {
  constexpr std::size_t usual_epochs = 20;
  const std::size_t batch_size = options.batch_size.value_or(habits.batch_size);
  const std::size_t batches = batch_size == 0 ? 1 : (rows - 1) / batch_size + 1;
  const std::size_t epochs =
      options.epochs.value_or(std::max(usual_epochs, habits.least_steps / batches));
  const Method method = options.method ? options.method->method
                        : habits.stochastic
                            ? habits.stochastic(std::max(epochs * batches, 1UZ))
                            : Adam{.step = CosineDecay{0.03, std::max(epochs * batches, 1UZ)}};
  const Options& run = options.run;
  const BatchOptions settings{.epochs = epochs,
                              .batch_size = batch_size,
                              .seed = options.seed,
                              .stop = run.stop,
                              .history = run.history,
                              .callback = run.callback,
                              .max_evaluations = run.max_evaluations,
                              .max_seconds = run.max_seconds,
                              .penalty = {.l1 = l1},
                              .clipping = run.clipping,
                              .checkpoint = run.checkpoint};
  const auto of_batch = [&](const Params& point, const Tensor& some) {
    return objective(point, some);
  };
  Trained found{minimize(mean_over(rows, of_batch), start, method, settings)};
  found.finished_epochs =
      found.status == Status::budget_spent && found.epoch_losses.size() == epochs;
  return found;
}

}  // namespace

bool runs_by_epochs(const FitOptions& options, const Habits& habits) {
  return options.epochs || options.batch_size ||
         (options.method ? options.method->is_stochastic : static_cast<bool>(habits.stochastic));
}

Trained train(const RowsObjective& objective, const Params& start, std::size_t rows,
              const FitOptions& options, const Habits& habits, const PerElement& l1) {
  if (runs_by_epochs(options, habits)) {
    return train_by_epochs(objective, start, rows, options, habits, l1);
  }
  Options run = options.run;
  run.penalty.l1 = l1;
  const auto of_all = [&](const Params& point) { return objective(point, std::nullopt); };
  return {minimize(of_all, start, options.method ? options.method->method : LBFGS{}, run)};
}

void require_valid_penalties(const FitOptions& options) {
  for (const auto& [name, value] :
       {std::pair("l1", options.l1), std::pair("l2", options.l2.value_or(0))}) {
    if (value < 0 || !std::isfinite(value)) {
      throw Error(fmt::format("{} is {}. Give a finite number that is not negative.", name, value));
    }
  }
  const Options& run = options.run;
  if (!run.bounds.lower.empty() || !run.bounds.upper.empty() || !run.penalty.l1.empty() ||
      !run.penalty.l2.empty() || run.early_stopping) {
    throw Error(
        "a model's run works on scaled weights, so it takes no bounds, penalty or early stopping "
        "of "
        "its own. Use the fit's l1 and l2, or write the model as a formula.");
  }
}

void require_no_penalties(const FitOptions& options, std::string_view model) {
  if (options.l1 != 0 || options.l2.value_or(0) != 0) {
    throw Error(fmt::format("{} takes no penalty. Leave out l1 and l2.", model));
  }
}

InferenceOptions inference_options(const FitOptions& options, std::string_view model) {
  require_no_penalties(options, model);
  if (options.epochs || options.batch_size) {
    throw Error(fmt::format(
        "{} is fitted to all the rows at once. Leave out the epochs and the batch size.", model));
  }
  return {
      .errors = options.errors.value_or(Errors::hessian),
      .level = options.level,
      .method = options.method.transform([](const ChosenMethod& chosen) { return chosen.method; }),
      .run = options.run};
}

double total_weight(const Dataset& data) {
  return data.weights ? sum(*data.weights).item() : static_cast<double>(data.rows());
}

ModelFit make_fit(Inference inference, ModelParts parts, const Dataset& data) {
  return {std::move(inference), Model(std::move(parts)), data.rows(), data.notes};
}

void name_by_classes(ModelFit& fit) {
  const std::vector<double>& classes = fit.model.classes();
  auto name = fit.names.begin();
  for (const auto& block : fit.estimates) {
    for (std::size_t k = 0; k < block.value.size(); ++k, ++name) {
      if (block.value.shape() == Shape{classes.size()}) {
        *name = fmt::format("{}[{}]", block.name, fit.model.label(classes[k]));
      }
    }
  }
}

}  // namespace models

std::string to_string(const ModelFit& fit) {
  const ModelParts& parts = fit.model.parts();
  std::string text =
      fit.model.is_density() ? parts.setting + " distribution" : parts.kind + " model";
  text += parts.schema.target.name.empty() ? "" : " of " + text::quoted(parts.schema.target.name);
  text += fmt::format(", from {}\n", text::counted(fit.rows, "row"));
  for (const std::string& note : fit.notes) {
    text += note + '\n';
  }
  return fmt::format("{}\n{}", text, to_string(static_cast<const Inference&>(fit)));
}

}  // namespace switchback
