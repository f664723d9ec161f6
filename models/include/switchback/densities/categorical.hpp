// The log probability of one class among several. Classes count from 0 and run along the last axis
// of the parameters, whose other axes broadcast against `y`. What is not a class gives -inf.
#pragma once

#include <switchback/tape/tensor.hpp>

namespace switchback {

/// The `probabilities` are divided by their sum, so any weights >= 0 will do.
Tensor categorical_lpmf(const Tensor& y, const Tensor& probabilities);

/// With probabilities = softmax(logits).
Tensor categorical_logit_lpmf(const Tensor& y, const Tensor& logits);

}  // namespace switchback
