// Probabilities from logits, over the last axis unless others are named.
#pragma once

#include <switchback/ops/reduction.hpp>

namespace switchback {

/// exp(x) / sum(exp(x)). A logit of -inf gets 0, and those of +inf share everything.
Tensor softmax(Tensor x, const Axes& axes = -1);

/// x - logsumexp(x), with all the digits of a result close to 0 and of its slopes.
Tensor log_softmax(Tensor x, const Axes& axes = -1);

}  // namespace switchback
