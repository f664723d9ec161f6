// Running an optimizer as a fit's options ask, and making a fit of what it found.
#pragma once

#include <switchback/inference/infer.hpp>
#include <switchback/models/fit.hpp>

namespace switchback::models {

/// The loss of some rows, or of all.
using RowsObjective = std::function<Tensor(const Params&, const std::optional<Tensor>& some)>;

/// How a model is trained unless the options say otherwise.
struct Habits {
  /// It gets the number of steps that the epochs make. If it is empty, L-BFGS runs on all the rows.
  std::function<Method(std::size_t steps)> stochastic{};
  std::size_t batch_size = 32;
  std::size_t least_steps = 20'000;  ///< for small data, which 20 epochs do not train
};

struct Trained : Result<Params> {
  bool finished_epochs = false;
};

[[nodiscard]] bool runs_by_epochs(const FitOptions& options, const Habits& habits);

/// `l1` is for Options::penalty. Options' bounds and penalties are refused.
Trained train(const RowsObjective& objective, const Params& start, std::size_t rows,
              const FitOptions& options, const Habits& habits, const PerElement& l1 = {});

/// Throws unless both are finite and not negative.
void require_valid_penalties(const FitOptions& options);
void require_no_penalties(const FitOptions& options, std::string_view model);

/// For a model that `infer` fits. It refuses penalties and epochs.
InferenceOptions inference_options(const FitOptions& options, std::string_view model);

/// The number of rows, counting each as often as its weight says.
double total_weight(const Dataset& data);

ModelFit make_fit(Inference inference, ModelParts parts, const Dataset& data);

/// Names the elements of each block after the classes, as in "height[cat]".
void name_by_classes(ModelFit& fit);

}  // namespace switchback::models
