// The logarithm of the gamma function and its slope, on packs. Large arguments take Stirling's
// series; the others are moved next to 2 by gamma(x + 1) = x gamma(x).
#if defined(SWITCHBACK_GAMMA_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_GAMMA_INL_HPP
#undef SWITCHBACK_GAMMA_INL_HPP
#else
#define SWITCHBACK_GAMMA_INL_HPP
#endif

#include "kernels/gamma.hpp"
#include "kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

inline constexpr double log_sqrt_two_pi = 0.91893853320467274178;
inline constexpr double stirling_threshold = 10;

/// lgamma(2 + t) / t in powers of t, for |t| <= 1/2. It interpolates at Chebyshev points, worked
/// out with 50 digits.
inline constexpr std::array lgamma_series{
    0.42278433509846713,     0.3224670334241132,      -0.06735230105319814,
    0.02058080842778457,     -0.0073855510286681535,  0.002890510330738737,
    -0.0011927539120010226,  0.0005096695248853096,   -0.00022315475074520367,
    9.945750909889392e-05,   -4.4926351103833334e-05, 2.050726741605779e-05,
    -9.438458716242811e-06,  4.374374916915131e-06,   -2.0449201467015115e-06,
    9.578663334114758e-07,   -4.303558760359961e-07,  2.0304806751615227e-07,
    -1.3412819758517287e-07, 6.379047507619774e-08};

/// x (lgamma(x) - (x - 1/2) log(x) + x - log(2 pi) / 2) in powers of 1 / x^2.
inline constexpr std::array stirling_series{1. / 12,   -1. / 360,      1. / 1260, -1. / 1680,
                                            1. / 1188, -691. / 360360, 1. / 156,  -3617. / 122400};

/// The coefficients of the derivative of a series whose powers are first, first + step, ...
template <std::size_t Count>
constexpr std::array<double, Count> differentiated(std::array<double, Count> series, int first,
                                                   int step) {
  for (std::size_t k = 0; k < Count; ++k) {
    series[k] *= first + step * static_cast<int>(k);
  }
  return series;
}

inline constexpr std::array digamma_series = differentiated(lgamma_series, 1, 1);
inline constexpr std::array stirling_slope_series = differentiated(stirling_series, -1, -2);

/// gamma(x) = gamma(2 + t) factor^power, where the power is 1 or -1.
template <class T>
struct NearTwo {
  HWY_INLINE explicit NearTwo(Pack<T> x)
      : t(where(x < 0.5, x, x - where(x < 1.5, 1, 2))),
        power(where(x < 1.5, -1, 1)),
        factor(where(x < 0.5, x * (1 + x), where(x < 1.5, x, 1))),
        factor_slope(where(x < 0.5, 1 + 2 * x, where(x < 1.5, 1, 0))) {
    if (!any(t > 0.5)) {
      return;
    }
    // Enough steps for x < 11. Stopping early would cost a mispredicted branch.
    HWY_UNROLL(9)
    for (int k = 1; k <= 9; ++k) {
      const Truth<T> is_far = x > k + 1.5;
      factor_slope = where(is_far, multiply_add(factor_slope, x - k, factor), factor_slope);
      factor = where(is_far, factor * (x - k), factor);
      t = where(is_far, x - (k + 2), t);
    }
  }

  [[nodiscard]] HWY_INLINE Pack<T> lgamma() const {
    return t * polynomial(t, lgamma_series) + power * log(factor);
  }

  [[nodiscard]] HWY_INLINE Pack<T> digamma() const {
    return polynomial(t, digamma_series) + power * factor_slope / factor;
  }

  Pack<T> t;
  Pack<T> power;
  Pack<T> factor;
  Pack<T> factor_slope;
};

/// Function::small(x) below the threshold and Function::large(x) from it on, for x >= 0.
template <class Function, class T>
HWY_INLINE Pack<T> small_or_large(Pack<T> x) {
  const Truth<T> is_small = x < stirling_threshold;
  Pack<T> result(0);
  if (any(is_small)) {
    result = Function::small(where(is_small, x, 1));
  }
  if (any(!is_small)) {
    result = where(is_small, result, Function::large(x));
  }
  return result;
}

template <class T>
HWY_INLINE Pack<T> stirling_correction(Pack<T> x) {
  const Pack<T> inverse = 1 / x;
  return inverse * polynomial(inverse * inverse, stirling_series);
}

/// digamma(x + 1) - log(x), for large x.
template <class T>
HWY_INLINE Pack<T> digamma_excess(Pack<T> x) {
  const Pack<T> inverse = 1 / x;
  return inverse * (0.5 + inverse * polynomial(inverse * inverse, stirling_slope_series));
}

struct LgammaPieces {
  static HWY_INLINE auto small(auto x) { return NearTwo(x).lgamma(); }
  static HWY_INLINE auto large(auto x) {
    return (x - 0.5) * (log(x) - 1) + (log_sqrt_two_pi - 0.5 + stirling_correction(x));
  }
};

struct DigammaPieces {
  static HWY_INLINE auto small(auto x) { return NearTwo(x).digamma(); }
  static HWY_INLINE auto large(auto x) { return log(x) + (digamma_excess(x) - 1 / x); }
};

/// log(x!) - x log(x) + x
struct FactorialRestPieces {
  static HWY_INLINE auto small(auto x) {
    return NearTwo(x + 1).lgamma() - x * (log(where(x == 0, 1, x)) - 1);
  }
  static HWY_INLINE auto large(auto x) {
    return 0.5 * log(x) + (log_sqrt_two_pi + stirling_correction(x));
  }
};

/// From the table where x is a small count, and else from the formulas.
template <class T>
HWY_INLINE Pack<T> look_up_factorial_rest(Pack<T> x) {
  constexpr T whole = 1 / std::numeric_limits<T>::epsilon();  // adding it rounds off a fraction
  const Truth<T> is_listed = 0 <= x && x < single::factorial_rests.size() && x + whole - whole == x;
  Pack<T> result(0);
  if (any(is_listed)) {
    const auto entry = [](T count) { return single::factorial_rests[static_cast<int>(count)]; };
    result = each_lane(entry, where(is_listed, x, 0));
  }
  if (any(!is_listed)) {
    // A listed lane takes the cheaper formula.
    const Pack<T> others = where(is_listed, stirling_threshold, x);
    result = where(is_listed, result, small_or_large<FactorialRestPieces>(others));
  }
  return result;
}

struct FactorialRestSlopePieces {
  static HWY_INLINE auto small(auto x) { return NearTwo(x + 1).digamma() - log(x); }
  static HWY_INLINE auto large(auto x) { return digamma_excess(x); }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
