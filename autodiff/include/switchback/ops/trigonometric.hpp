// Trigonometric functions, in radians.
#pragma once

#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op sin;
extern const Op cos;
}  // namespace ops

template <Value X>
auto sin(X x) {
  return detail::apply(ops::sin, std::move(x));
}

template <Value X>
auto cos(X x) {
  return detail::apply(ops::cos, std::move(x));
}

}  // namespace switchback
