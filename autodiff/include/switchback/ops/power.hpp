// Powers and roots.
#pragma once

#include <switchback/engine/basic_ops.hpp>
#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op sqrt;
extern const Op pow;
}  // namespace ops

inline Tensor square(Tensor x) {
  return detail::apply(ops::square, std::move(x));
}

inline Tensor sqrt(Tensor x) {
  return detail::apply(ops::sqrt, std::move(x));
}

template <class A, class B>
requires Operands<A, B> Tensor pow(A&& base, B&& exponent) {
  if constexpr (Number<std::remove_cvref_t<B>>) {
    if (static_cast<double>(exponent) == 2 && is_floating(base.dtype())) {
      return square(std::forward<A>(base));
    }
  }
  return detail::apply(ops::pow, std::forward<A>(base), std::forward<B>(exponent));
}

}  // namespace switchback
