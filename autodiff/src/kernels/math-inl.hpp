// Transcendental functions of packs: SLEEF's and our own, or the C library's lane by lane.
#if defined(SWITCHBACK_MATH_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_MATH_INL_HPP
#undef SWITCHBACK_MATH_INL_HPP
#else
#define SWITCHBACK_MATH_INL_HPP
#endif

#include <cmath>

#include "kernels/exp_log-inl.hpp"
#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

#undef SWITCHBACK_SLEEF_NAME
#undef SWITCHBACK_MATH_FUNCTION

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

#if HWY_TARGET == HWY_AVX2
#define SWITCHBACK_SLEEF_NAME(NAME, TYPE, AVX2, AVX3) Sleef_##NAME##TYPE##AVX2##_u10avx2
#else
#define SWITCHBACK_SLEEF_NAME(NAME, TYPE, AVX2, AVX3) Sleef_##NAME##TYPE##AVX3##_u10avx512f
#endif

using Doubles = decltype(Pack<double>().raw.raw);
using Floats = decltype(Pack<float>().raw.raw);

#undef SWITCHBACK_PARAMETERS_1
#undef SWITCHBACK_PARAMETERS_2
#define SWITCHBACK_PARAMETERS_1(TYPE) TYPE
#define SWITCHBACK_PARAMETERS_2(TYPE) TYPE, TYPE

// <sleef.h> declares only the functions for the instruction set that the whole file targets.
#define SWITCHBACK_MATH_FUNCTION(NAME, ARITY)                                                      \
  extern "C" Doubles SWITCHBACK_SLEEF_NAME(NAME, d, 4, 8)(SWITCHBACK_PARAMETERS_##ARITY(Doubles)); \
  extern "C" Floats SWITCHBACK_SLEEF_NAME(NAME, f, 8, 16)(SWITCHBACK_PARAMETERS_##ARITY(Floats));  \
  template <class T, std::same_as<Pack<T>>... More>                                                \
  HWY_INLINE Pack<T> NAME(Pack<T> x, More... more) {                                               \
    if constexpr (std::same_as<T, double>) {                                                       \
      x.raw.raw = SWITCHBACK_SLEEF_NAME(NAME, d, 4, 8)(x.raw.raw, more.raw.raw...);                \
    } else {                                                                                       \
      x.raw.raw = SWITCHBACK_SLEEF_NAME(NAME, f, 8, 16)(x.raw.raw, more.raw.raw...);               \
    }                                                                                              \
    return x;                                                                                      \
  }

#else

#define SWITCHBACK_MATH_FUNCTION(NAME, ARITY)                                        \
  template <class T, std::same_as<Pack<T>>... More>                                  \
  HWY_INLINE Pack<T> NAME(Pack<T> x, More... more) {                                 \
    return each_lane([](auto... lanes) { return std::NAME(lanes...); }, x, more...); \
  }

#endif

SWITCHBACK_MATH_FUNCTION(sin, 1)
SWITCHBACK_MATH_FUNCTION(cos, 1)
SWITCHBACK_MATH_FUNCTION(pow, 2)
SWITCHBACK_MATH_FUNCTION(exp2, 1)
SWITCHBACK_MATH_FUNCTION(expm1, 1)
SWITCHBACK_MATH_FUNCTION(log2, 1)
SWITCHBACK_MATH_FUNCTION(log10, 1)
SWITCHBACK_MATH_FUNCTION(cbrt, 1)
SWITCHBACK_MATH_FUNCTION(tan, 1)
SWITCHBACK_MATH_FUNCTION(asin, 1)
SWITCHBACK_MATH_FUNCTION(acos, 1)
SWITCHBACK_MATH_FUNCTION(atan, 1)
SWITCHBACK_MATH_FUNCTION(atan2, 2)

/// SLEEF leaves these unspecified for large arguments, so their callers patch those.
namespace moderate {
SWITCHBACK_MATH_FUNCTION(sinh, 1)
SWITCHBACK_MATH_FUNCTION(cosh, 1)
}  // namespace moderate

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

namespace general {
SWITCHBACK_MATH_FUNCTION(exp, 1)
SWITCHBACK_MATH_FUNCTION(log, 1)
}  // namespace general

// Each lane's result is the same whatever the other lanes hold.

template <class T>
HWY_NOINLINE Pack<T> exp_of_any(Pack<T> x) {
  return where(abs(x) < ordinary::Constants<T>::exp_limit, ordinary::exp(x), general::exp(x));
}

template <class T>
HWY_NOINLINE Pack<T> log_of_any(Pack<T> x) {
  return where(x > std::numeric_limits<T>::min() && x < infinity, ordinary::log(x),
               general::log(x));
}

template <class T>
HWY_NOINLINE Pack<T> log1p_of_any(Pack<T> x) {
  return where(x > -1 && x < ordinary::log1p_limit, ordinary::log1p(x), general::log(1 + x));
}

SWITCHBACK_BUNDLED(exp_of_any)
SWITCHBACK_BUNDLED(log_of_any)
SWITCHBACK_BUNDLED(log1p_of_any)

template <class P, class T = P::Lane>
HWY_INLINE P exp(P x) {
  const bool is_ordinary = all(abs(x) < ordinary::Constants<T>::exp_limit);
  return HWY_LIKELY(is_ordinary) ? ordinary::exp(x) : exp_of_any(x);
}

template <class P, class T = P::Lane>
HWY_INLINE P log(P x) {
  const bool is_ordinary = all(x > std::numeric_limits<T>::min() && x < infinity);
  return HWY_LIKELY(is_ordinary) ? ordinary::log(x) : log_of_any(x);
}

template <class P, class = P::Lane>
HWY_INLINE P log1p(P x) {
  const bool is_ordinary = all(x > -1 && x < ordinary::log1p_limit);
  return HWY_LIKELY(is_ordinary) ? ordinary::log1p(x) : log1p_of_any(x);
}

using ordinary::tanh;

/// Whether exp, log, log1p and tanh take bundles.
inline constexpr bool has_bundled_math = true;

#else

SWITCHBACK_MATH_FUNCTION(exp, 1)
SWITCHBACK_MATH_FUNCTION(log, 1)
SWITCHBACK_MATH_FUNCTION(log1p, 1)
SWITCHBACK_MATH_FUNCTION(tanh, 1)

inline constexpr bool has_bundled_math = false;

#endif

/// Adding 0 turns -0 into 0, whose slope has the right sign.
template <class T>
HWY_INLINE Pack<T> unsigned_sqrt(Pack<T> x) {
  return sqrt(x + 0);
}

/// It also turns -0 into 0.
template <class T>
HWY_INLINE Pack<T> nan_if_negative(Pack<T> x) {
  return where(x < 0, not_a_number, abs(x));
}

/// With u = a + x rounded, log(a + x) = log(u) + (x - (u - a)) / u.
template <class T>
HWY_INLINE Pack<T> log_of_sum(Pack<T> a, Pack<T> x) {
  const Pack<T> u = a + x;
  const Pack<T> correction = (x - (u - a)) / u;
  return log(u) + where(isnan(correction), 0, correction);
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
