#include <switchback/autodiff.hpp>
#include <switchback/models/kinds.hpp>
#include <switchback/models/losses.hpp>

#include "inference/assembly.hpp"
#include "models/classes.hpp"
#include "models/design.hpp"
#include "models/scores.hpp"
#include "models/training.hpp"
#include "text/words.hpp"

namespace switchback {
namespace models {
namespace {

constexpr auto activations = std::to_array<std::string_view>({"relu", "tanh", "sigmoid"});

std::string weights_of(std::size_t layer) {
  return fmt::format("weights{}", layer);
}

std::string biases_of(std::size_t layer) {
  return fmt::format("biases{}", layer);
}

Tensor activated(std::string_view name, const Tensor& x) {
  if (!std::ranges::contains(activations, name)) {
    throw Error(fmt::format("there is no activation {}.", text::quoted(name)));
  }
  return name == "relu" ? relu(x) : name == "tanh" ? tanh(x) : sigmoid(x);
}

/// Each layer starts with outputs about as large as its inputs. `outputs` is empty for one number.
Params first_layers(std::size_t inputs, const MLP& kind, const Shape& outputs, DType dtype,
                    std::uint64_t seed) {
  constexpr double most_weights = 2e8;
  Random random(seed);
  Params layers;
  double count = 0;
  for (std::size_t layer = 1; layer <= kind.hidden.size() + 1; ++layer) {
    const Shape biases = layer <= kind.hidden.size() ? Shape{kind.hidden[layer - 1]} : outputs;
    const std::size_t width = biases.empty() ? 1 : biases[0];
    count += static_cast<double>(inputs + 1) * static_cast<double>(width);
    if (width == 0 || count > most_weights) {
      throw Error(
          "mlp needs at least 1 unit in each hidden layer, and at most 200 million weights. Change "
          "the layers' sizes.");
    }
    Shape weights = biases;
    weights.insert(0, inputs);
    layers.add(weights_of(layer), random.normal(weights, dtype) / std::sqrt(std::max(inputs, 1UZ)));
    layers.add(biases_of(layer), zeros(biases, dtype));
    inputs = width;
  }
  return layers;
}

/// A short run needs longer steps to get as far.
Method fading_adam(std::size_t steps) {
  return Adam{.step = CosineDecay{std::clamp(20 / static_cast<double>(steps), 0.001, 0.01), steps}};
}

Params only_weights(const Params& layers, double value) {
  Params settings;
  for (std::size_t layer = 1; 2 * layer <= layers.size(); ++layer) {
    settings.add(weights_of(layer), value);
  }
  return settings;
}

Tensor squared_weights(const Params& layers) {
  Tensor total = sum(square(layers[weights_of(1)]));
  for (std::size_t layer = 2; 2 * layer <= layers.size(); ++layer) {
    total += sum(square(layers[weights_of(layer)]));
  }
  return total;
}

/// A network learns a number in units of its own spread.
struct Targets {
  Tensor values;
  std::vector<double> classes{};
  double centre = 0;
  double scale = 1;
};

Targets targets_of(const MLP& kind, const Dataset& data) {
  if (kind.task == MLP::Task::classification ||
      (kind.task == MLP::Task::automatic && looks_like_classes(data))) {
    Classes classes = classes_of(data, "mlp");
    return {classes.indicators, std::move(classes.values)};
  }
  require_numeric_target(data, "mlp for regression");
  const double centre = mean(data.y).item();
  const double scale = amin(data.y) == amax(data.y) ? 1 : stddev(data.y).item();
  return {(data.y - centre) / scale, {}, centre, scale};
}

Params on_data_scale(Params layers, const Design& design, const Targets& targets) {
  for (const auto& [name, block] : Params(layers)) {
    layers[name] = cast<double>(block);
  }
  const auto [weights, biases] =
      design.on_data_scale({layers[weights_of(1)], layers[biases_of(1)]});
  layers[weights_of(1)] = weights;
  layers[biases_of(1)] = biases;
  const std::size_t last = layers.size() / 2;
  layers[weights_of(last)] *= targets.scale;
  layers[biases_of(last)] = layers[biases_of(last)] * targets.scale + targets.centre;
  return layers;
}

}  // namespace

Tensor through_layers(const Params& layers, std::string_view activation, Tensor inputs) {
  for (std::size_t layer = 1; layer == 1 || 2 * layer <= layers.size(); ++layer) {
    inputs =
        matmul(layer == 1 ? inputs : activated(activation, inputs), layers[weights_of(layer)]) +
        layers[biases_of(layer)];
  }
  return inputs;
}

Tensor network_scores(const ModelParts& model, const Tensor& X) {
  return through_layers(model.parameters, model.setting, encoded(model.schema, X));
}

}  // namespace models

ModelFit fit(const MLP& kind, const Dataset& data, const FitOptions& options) {
  using namespace models;
  require_valid_penalties(options);
  const Habits habits{.stochastic = fading_adam,
                      .batch_size = std::clamp(data.rows() / 16, 16UZ, 128UZ),
                      .least_steps = 2000};
  // The noise of mini-batches is far above float32's rounding, but a line search is not.
  const DType dtype = runs_by_epochs(options, habits) ? DType::float32 : DType::float64;
  const Design design(data,
                      options.standardize ? Design::Scaling::standard : Design::Scaling::none);
  const Targets targets = targets_of(kind, data);
  const Tensor Z = cast(design.standardized(0, data.rows()), dtype);
  const Tensor y = cast(targets.values, dtype);
  const std::string activation(activations.at(std::to_underlying(kind.activation)));
  const double l2 = options.l2.value_or(0);

  const auto objective = [&](const Params& layers, const std::optional<Tensor>& some) {
    const Tensor scores = through_layers(layers, activation, some ? Z[*some] : Z);
    const auto loss = targets.classes.empty() ? squared_loss : cross_entropy_loss;
    const Tensor fit = design.mean_of(loss(scores, some ? y[*some] : y), some);
    return l2 == 0 ? fit : fit + l2 / 2 * squared_weights(layers);
  };
  const Params start =
      first_layers(design.width(), kind, std::span(y.shape()).subspan(1), dtype, options.seed);
  const Trained run = train(objective, start, data.rows(), options, habits,
                            options.l1 == 0 ? PerElement() : only_weights(start, options.l1));

  const Params layers = on_data_scale(run.x, design, targets);
  ModelFit found = make_fit(inference::begin_inference(run, layers, options.level),
                            {"mlp", data.schema, targets.classes, layers, activation}, data);
  found.finished_epochs = run.finished_epochs;
  return found;
}

}  // namespace switchback
