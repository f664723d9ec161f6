// Trigonometric functions, in radians.
#pragma once

#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op sin;
extern const Op cos;
}  // namespace ops

inline Tensor sin(Tensor x) {
  return detail::apply(ops::sin, std::move(x));
}

inline Tensor cos(Tensor x) {
  return detail::apply(ops::cos, std::move(x));
}

}  // namespace switchback
