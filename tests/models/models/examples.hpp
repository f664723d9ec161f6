// Seeded data for the tests of models.
#pragma once

#include <switchback/models.hpp>

#include "support/tensors.hpp"

namespace support {

/// Three correlated features of very different sizes and offsets.
inline Tensor uneven_features(std::size_t rows) {
  const Tensor mixed =
      matmul(sb::Random(1).normal({rows, 3}), Array{{1, 0.6, 0}, {0, 1, 0.5}, {0, 0, 1}});
  return mixed * Array{1, 100, 0.01} + Array{0, 50, 3};
}

inline Tensor standardized(const Tensor& X) {
  return (X - mean(X, 0)) / stddev(X, 0);
}

inline Tensor noisy_scores(const Tensor& X) {
  return matmul(standardized(X), Array{1, -0.5, 0.02}) + sb::Random(2).normal({X.shape()[0]});
}

inline Tensor with_ones(const Tensor& X) {
  return sb::concatenate({sb::ones({X.shape()[0], 1}), X}, 1);
}

/// The intercept first.
inline Tensor as_vector(const Params& estimates) {
  return stack(estimates.values());
}

}  // namespace support
