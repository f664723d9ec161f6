// Hyperbolic functions and their inverses.
#pragma once

#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op sinh;
extern const Op cosh;
extern const Op tanh;
extern const Op asinh;
extern const Op acosh;
extern const Op atanh;
}  // namespace ops

template <Value X>
auto sinh(X x) {
  return detail::apply(ops::sinh, std::move(x));
}

template <Value X>
auto cosh(X x) {
  return detail::apply(ops::cosh, std::move(x));
}

template <Value X>
auto tanh(X x) {
  return detail::apply(ops::tanh, std::move(x));
}

template <Value X>
auto asinh(X x) {
  return detail::apply(ops::asinh, std::move(x));
}

template <Value X>
auto acosh(X x) {
  return detail::apply(ops::acosh, std::move(x));
}

template <Value X>
auto atanh(X x) {
  return detail::apply(ops::atanh, std::move(x));
}

}  // namespace switchback
