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

template <Value X>
auto exp(X x) {
  return detail::apply(ops::exp, std::move(x));
}

template <Value X>
auto log(X x) {
  return detail::apply(ops::log, std::move(x));
}

/// log(1 + x), accurate for small x.
template <Value X>
auto log1p(X x) {
  return detail::apply(ops::log1p, std::move(x));
}

/// 1 / (1 + exp(-x))
template <Value X>
auto sigmoid(X x) {
  return detail::apply(ops::sigmoid, std::move(x));
}

/// log(1 + exp(x)), without overflow.
template <Value X>
auto softplus(X x) {
  return detail::apply(ops::softplus, std::move(x));
}

template <Value X>
auto tanh(X x) {
  return detail::apply(ops::tanh, std::move(x));
}

}  // namespace switchback
