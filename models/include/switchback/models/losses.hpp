// Losses for your own models. Each gives a term for each element, to be summed or averaged.
//
// The two arrays must have one shape, unless one is a single number: (n, 1) against (n) would
// broadcast to (n, n), and so is refused.
#pragma once

#include <switchback/tape/tensor.hpp>

namespace switchback {

// With r = target - prediction:

/// r^2 / 2
Tensor squared_loss(const Tensor& prediction, const Tensor& target);
/// |r|
Tensor absolute_loss(const Tensor& prediction, const Tensor& target);
/// r^2 / 2 up to |r| = delta, and delta (|r| - delta / 2) beyond.
Tensor huber_loss(const Tensor& prediction, const Tensor& target, double delta = 1);
/// max(q r, (q - 1) r), whose mean is least at the quantile q.
Tensor quantile_loss(const Tensor& prediction, const Tensor& target, double q);

// With y = 1 for a label above 0, and y = -1 for any other:

/// max(0, 1 - y score)
Tensor hinge_loss(const Tensor& score, const Tensor& label);
/// log(1 + exp(-y score))
Tensor logistic_loss(const Tensor& score, const Tensor& label);

/// -log(softmax(scores)[label]), with the classes along the last axis, which it removes. `labels`
/// are int64 classes, or probabilities in the shape of `scores`.
Tensor cross_entropy_loss(const Tensor& scores, const Tensor& labels);

}  // namespace switchback
