// The error function and the tails of the normal distribution, on packs.
// The polynomials interpolate at Chebyshev points, worked out with 50 digits.
#if defined(SWITCHBACK_ERROR_FUNCTION_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_ERROR_FUNCTION_INL_HPP
#undef SWITCHBACK_ERROR_FUNCTION_INL_HPP
#else
#define SWITCHBACK_ERROR_FUNCTION_INL_HPP
#endif

#include <numbers>

#include "kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// erf(x) / x in powers of x^2, for |x| <= 1.
inline constexpr std::array erf_series{1.1283791670955126,     -0.3761263890318375,
                                       0.11283791670954879,    -0.026866170645076792,
                                       0.0052239776248180145,  -0.000854832698083379,
                                       0.0001205533111164271,  -1.4925595266831182e-05,
                                       1.6461000484121368e-06, -1.6350312701054695e-07,
                                       1.4659775274047436e-08, -1.1372848856791674e-09,
                                       5.957176147748911e-11,  0.0};

/// (1 + 2 x) exp(x^2) erfc(x) in powers of (x - 4) / (x + 4), for x >= 0.
inline constexpr std::array scaled_erfc_series{
    1.2329951186255526,      -0.1396211168405625,    0.015379652102610162,
    0.0680970542546862,      -0.10103906603585294,   0.09373283499865172,
    -0.06633036582050367,    0.0371675155318432,     -0.01619773397992426,
    0.005031970032548695,    -0.0007577737141838885, -0.00019925700412184815,
    0.0001506231178516207,   -2.439811794207995e-05, -1.1225140354449658e-05,
    5.707239573693257e-06,   2.980596055322769e-07,  -8.218020654813044e-07,
    7.111912428010423e-08,   1.0683442926744586e-07, -1.6357383982124768e-08,
    -1.2544825403855518e-08, 1.5712153638319064e-09, 9.655408225482863e-10};

/// exp(x^2) erfc(x), for x >= 0.
template <class T>
HWY_INLINE Pack<T> scaled_erfc(Pack<T> x) {
  const Pack<T> scaled = 0.5 * polynomial(1 - 8 / (x + 4), scaled_erfc_series) / (0.5 + x);
  return where(x == 0, 1, scaled);
}

/// exp(-rate x^2) for a rate of 1 or 1/2. It makes up for the rounding of x^2, which would cost
/// x^2 units in the last place.
template <class T>
HWY_INLINE Pack<T> gaussian(Pack<T> x, double rate) {
  constexpr int half_digits = (std::numeric_limits<T>::digits + 1) / 2;
  x = where(abs(x) > 50, 50, x);
  const Pack<T> spread = x * ((1 << half_digits) + 1);
  const Pack<T> high = spread - (spread - x);  // its square is exact
  const Pack<T> square = x * x;
  const Pack<T> lost = (high * high - square) + (x - high) * (x + high);
  return exp(-rate * square) * (1 - rate * lost);
}

/// erfc(|x|)
template <class T>
HWY_INLINE Pack<T> erfc_tail(Pack<T> x) {
  return scaled_erfc(abs(x)) * gaussian(x, 1);
}

/// The normal probability beyond |x|, divided by exp(-x^2 / 2).
template <class T>
HWY_INLINE Pack<T> scaled_normal_tail(Pack<T> x) {
  return 0.5 * scaled_erfc(abs(x) * (std::numbers::sqrt2 / 2));
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
