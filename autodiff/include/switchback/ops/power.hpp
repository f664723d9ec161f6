// Powers and roots.
#pragma once

#include <cmath>
#include <switchback/engine/basic_ops.hpp>
#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op sqrt;
extern const Op pow;
}  // namespace ops

template <Value X>
auto square(X x) {
  return detail::apply(ops::square, std::move(x));
}

template <Value X>
auto sqrt(X x) {
  return detail::apply(ops::sqrt, std::move(x));
}

using std::pow;

template <class A, class B>
requires Operands<A, B>
auto pow(A&& base, B&& exponent) {
  if constexpr (IsTensor<A> && IsNumber<B>) {
    if (static_cast<double>(exponent) == 2 && is_floating(base.dtype())) {
      return square(std::forward<A>(base));
    }
  }
  return detail::apply(ops::pow, std::forward<A>(base), std::forward<B>(exponent));
}

}  // namespace switchback
