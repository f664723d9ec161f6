// What each family of models makes of a matrix of features: a score for each row, or for each row
// and class.
#pragma once

#include <switchback/models/model.hpp>

namespace switchback::models {

Tensor network_scores(const ModelParts& model, const Tensor& X);
Tensor bayes_scores(const ModelParts& model, const Tensor& X);
Tensor density_scores(const ModelParts& model, const Tensor& X);
Tensor curve_scores(const ModelParts& model, const Tensor& X);

/// Through the blocks weights1, biases1, weights2, ... A linear model has one layer.
Tensor through_layers(const Params& layers, std::string_view activation, Tensor inputs);

}  // namespace switchback::models
