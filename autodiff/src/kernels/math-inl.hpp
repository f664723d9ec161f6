// Transcendental functions of packs: SLEEF's, within 1 ulp, or the C library's lane by lane.
#if defined(SWITCHBACK_MATH_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_MATH_INL_HPP
#undef SWITCHBACK_MATH_INL_HPP
#else
#define SWITCHBACK_MATH_INL_HPP
#endif

#include <cmath>

#include "kernels/pack-inl.hpp"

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

template <class T>
HWY_INLINE T lane(Pack<T> x, std::size_t index) {
  std::array<T, Pack<T>::lanes> lanes{};
  x.store(lanes.data());
  return lanes[index];
}

#define SWITCHBACK_MATH_FUNCTION(NAME, ARITY)              \
  template <class T, std::same_as<Pack<T>>... More>        \
  HWY_INLINE Pack<T> NAME(Pack<T> x, More... more) {       \
    std::array<T, Pack<T>::lanes> result{};                \
    for (std::size_t i = 0; i < result.size(); ++i) {      \
      result[i] = std::NAME(lane(x, i), lane(more, i)...); \
    }                                                      \
    return Pack<T>::load(result.data());                   \
  }

#endif

SWITCHBACK_MATH_FUNCTION(exp, 1)
SWITCHBACK_MATH_FUNCTION(log, 1)
SWITCHBACK_MATH_FUNCTION(sin, 1)
SWITCHBACK_MATH_FUNCTION(cos, 1)
SWITCHBACK_MATH_FUNCTION(tanh, 1)
SWITCHBACK_MATH_FUNCTION(pow, 2)

/// With u = 1 + x rounded, log(1 + x) = log(u) + (x - (u - 1)) / u. This is faster than SLEEF's
/// own, which also overflows near the largest number.
template <class T>
HWY_INLINE Pack<T> log1p(Pack<T> x) {
  const Pack<T> u = 1 + x;
  const Pack<T> correction = (x - (u - 1)) / u;
  return log(u) + where(isnan(correction), 0, correction);
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
