// Polynomials of packs.
#if defined(SWITCHBACK_POLYNOMIAL_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_POLYNOMIAL_INL_HPP
#undef SWITCHBACK_POLYNOMIAL_INL_HPP
#else
#define SWITCHBACK_POLYNOMIAL_INL_HPP
#endif

#include "kernels/bundle-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// c[0] + c[1] x + c[2] x^2 + ..., with the even and the odd powers summed side by side.
template <class P, std::size_t Count>
HWY_INLINE P polynomial(P x, const std::array<double, Count>& c) {
  const P square = x * x;
  P last(c[Count - 1]);
  P other(c[Count - 2]);
  HWY_UNROLL(12)
  for (std::size_t k = Count - 2; k >= 2; k -= 2) {
    last = multiply_add(last, square, P(c[k - 1]));
    other = multiply_add(other, square, P(c[k - 2]));
  }
  if constexpr (Count % 2 == 0) {
    return multiply_add(last, x, other);
  } else {
    return multiply_add(other, x, multiply_add(last, square, P(c[0])));
  }
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
