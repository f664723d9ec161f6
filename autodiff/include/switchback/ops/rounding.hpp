// Rounding to whole numbers, whose slope is zero, and the remainder.
#pragma once

#include <cmath>
#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op floor;
extern const Op ceil;
extern const Op trunc;
extern const Op round;
extern const Op rint;
extern const Op fmod;
}  // namespace ops

template <Value X>
auto floor(X x) {
  return detail::apply(ops::floor, std::move(x));
}

template <Value X>
auto ceil(X x) {
  return detail::apply(ops::ceil, std::move(x));
}

template <Value X>
auto trunc(X x) {
  return detail::apply(ops::trunc, std::move(x));
}

/// Halves go away from zero, as in <cmath> and xtensor.
template <Value X>
auto round(X x) {
  return detail::apply(ops::round, std::move(x));
}

/// Halves go to the even neighbour, as in NumPy.
template <Value X>
auto rint(X x) {
  return detail::apply(ops::rint, std::move(x));
}

template <Value X>
auto nearbyint(X x) {
  return detail::apply(ops::rint, std::move(x));
}

using std::fmod;

/// a - trunc(a / b) b, exactly.
template <class A, class B>
  requires Operands<A, B>
auto fmod(A&& a, B&& b) {
  return detail::apply(ops::fmod, std::forward<A>(a), std::forward<B>(b));
}

}  // namespace switchback
