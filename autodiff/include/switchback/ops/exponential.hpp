// Exponentials, logarithms and the smooth activations built from them.
#pragma once

#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op exp;
extern const Op log;
extern const Op log1p;
extern const Op sigmoid;
extern const Op softplus;
extern const Op tanh;
}  // namespace ops

inline Tensor exp(Tensor x) {
  return detail::apply(ops::exp, std::move(x));
}

inline Tensor log(Tensor x) {
  return detail::apply(ops::log, std::move(x));
}

/// log(1 + x), accurate for small x.
inline Tensor log1p(Tensor x) {
  return detail::apply(ops::log1p, std::move(x));
}

/// 1 / (1 + exp(-x))
inline Tensor sigmoid(Tensor x) {
  return detail::apply(ops::sigmoid, std::move(x));
}

/// log(1 + exp(x)), without overflow.
inline Tensor softplus(Tensor x) {
  return detail::apply(ops::softplus, std::move(x));
}

inline Tensor tanh(Tensor x) {
  return detail::apply(ops::tanh, std::move(x));
}

}  // namespace switchback
