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
HWY_INLINE Pack<T> exp(Pack<T> x) {
  const Truth<T> is_ordinary = abs(x) < ordinary::Constants<T>::exp_limit;
  const Pack<T> usual = ordinary::exp(x);
  return HWY_LIKELY(all(is_ordinary)) ? usual : where(is_ordinary, usual, general::exp(x));
}

template <class T>
HWY_INLINE Pack<T> log(Pack<T> x) {
  const Truth<T> is_ordinary = x > std::numeric_limits<T>::min() && x < infinity;
  const Pack<T> usual = ordinary::log(x);
  return HWY_LIKELY(all(is_ordinary)) ? usual : where(is_ordinary, usual, general::log(x));
}

using ordinary::tanh;

#else

SWITCHBACK_MATH_FUNCTION(exp, 1)
SWITCHBACK_MATH_FUNCTION(log, 1)
SWITCHBACK_MATH_FUNCTION(tanh, 1)

#endif

/// With u = a + x rounded, log(a + x) = log(u) + (x - (u - a)) / u.
template <class T>
HWY_INLINE Pack<T> log_of_sum(Pack<T> a, Pack<T> x) {
  const Pack<T> u = a + x;
  const Pack<T> correction = (x - (u - a)) / u;
  return log(u) + where(isnan(correction), 0, correction);
}

/// This is faster than SLEEF's own, which also overflows near the largest number.
template <class T>
HWY_INLINE Pack<T> log1p(Pack<T> x) {
  return log_of_sum(Pack<T>(1), x);
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
