// The kinds of model. Below, s is a row's score: its features times the weights, plus the
// intercept.
//
// A classifier that has one score for two classes takes each of several against the rest. Its y is
// 1 for the class, or for the later of two in sorted order, and else -1.
#pragma once

#include <switchback/models/fit.hpp>

namespace switchback {

/// (y - s)^2 / 2. With `l2` it is ridge regression, and with `l1` the lasso.
struct Linear {};

/// log(1 + exp(-y s)). With more than two classes it is Softmax.
struct Logistic {};

/// log(sum(exp(s))) less the score of the row's class.
struct Softmax {};

/// Minus the log probability of a count with the mean exp(s).
struct Poisson {};

/// max(0, 1 - y s), or its square.
struct SVM {
  bool squared = false;
};

/// SGD on max(0, -y s), one row at a time. A margin of exactly 0 counts as a mistake.
struct Perceptron {};

/// SGD on (y - s)^2 / 2, one row at a time.
struct Adaline {};

/// Takes the features for independent within each class. Those of text are categorical.
struct NaiveBayes {
  /// How a feature of numbers is distributed. Bernoulli asks whether it is above 0.
  enum class Numbers : std::uint8_t { automatic, bernoulli, categorical, gaussian };

  Numbers numbers = Numbers::automatic;  ///< Bernoulli if all are 0 or 1, and else Gaussian
  double smoothing = 1;                  ///< added to each count
  double variance_smoothing = 1e-9;      ///< times a feature's variance, added to each class's
};

/// A network of dense layers, with the loss of Softmax or of Linear.
struct MLP {
  enum class Activation : std::uint8_t { relu, tanh, sigmoid };
  enum class Task : std::uint8_t { automatic, classification, regression };

  std::vector<std::size_t> hidden{256};
  Activation activation = Activation::relu;
  Task task = Task::automatic;  ///< classification for text, and for up to 20 whole numbers
};

/// The maximum-likelihood fit of a distribution to the target, or for "multi-normal" to the
/// features.
struct Distribution {
  std::string name;
  double trials = 0;  ///< of a binomial

  static std::vector<std::string_view> names();
};

ModelFit fit(const Linear& kind, const Dataset& data, const FitOptions& options = {});
ModelFit fit(const Logistic& kind, const Dataset& data, const FitOptions& options = {});
ModelFit fit(const Softmax& kind, const Dataset& data, const FitOptions& options = {});
ModelFit fit(const Poisson& kind, const Dataset& data, const FitOptions& options = {});
ModelFit fit(const SVM& kind, const Dataset& data, const FitOptions& options = {});
ModelFit fit(const Perceptron& kind, const Dataset& data, const FitOptions& options = {});
ModelFit fit(const Adaline& kind, const Dataset& data, const FitOptions& options = {});
ModelFit fit(const NaiveBayes& kind, const Dataset& data, const FitOptions& options = {});
ModelFit fit(const MLP& kind, const Dataset& data, const FitOptions& options = {});
ModelFit fit(const Distribution& kind, const Dataset& data, const FitOptions& options = {});

}  // namespace switchback
