// How well predictions match. Each takes the predictions first.
#pragma once

#include <switchback/models/model.hpp>

namespace switchback {

/// The share that are equal.
double accuracy(const Tensor& predicted, const Tensor& actual);

/// Element (i, j) counts the rows of class i that were taken for class j. Classes count from 0.
Tensor confusion_matrix(const Tensor& predicted, const Tensor& actual, std::size_t classes);

/// The mean of -log of the actual class's probability. `probabilities` has a column for each class,
/// or is a vector for class 1 of two.
double log_loss(const Tensor& probabilities, const Tensor& actual);

/// The root of the mean squared error.
double rmse(const Tensor& predicted, const Tensor& actual);

/// 1 less the squared error over that of the mean. NaN if the actual values are all equal.
double r_squared(const Tensor& predicted, const Tensor& actual);

/// Those of the above that suit a model. Each row counts once, whatever its weight.
struct Metrics {
  std::size_t rows = 0;
  std::optional<double> accuracy{};
  std::optional<double> log_loss{};  ///< for a density, the mean of minus its logarithm
  std::optional<double> rmse{};
  std::optional<double> r_squared{};
  std::optional<Tensor> confusion{};
  std::vector<std::string> classes{};
};

/// `data` has the model's columns and categories, as both parts of a `split` have.
Metrics evaluate(const Model& model, const Dataset& data);

std::string to_string(const Metrics& metrics);

template <>
inline constexpr bool prints_as_text<Metrics> = true;

}  // namespace switchback
