// exp, log, log1p and tanh of ordinary arguments, for processors with a fused multiply-add. Most
// objectives spend their time here, and inlined these run several times as fast as a library's
// call. The polynomials are Chebyshev fits, good to a tenth of a unit in the last place.
#if defined(SWITCHBACK_EXP_LOG_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_EXP_LOG_INL_HPP
#undef SWITCHBACK_EXP_LOG_INL_HPP
#else
#define SWITCHBACK_EXP_LOG_INL_HPP
#endif

#include <bit>
#include <numbers>

#include "kernels/polynomial-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE::ordinary {

template <class T>
struct Constants;

template <>
struct Constants<double> {
  /// exp of anything smaller in size is a normal number.
  static constexpr double exp_limit = 708;
  /// Any exponent times the first is exact.
  static constexpr double ln2_high = 0x1.62e42feep-1;
  static constexpr double ln2_low = 0x1.a39ef35793c76p-33;
  /// (exp(r) - 1 - r) / r^2, for |r| <= log(2) / 2
  static constexpr std::array exp{0.5000000000000001,     0.16666666666666669,
                                  0.04166666666662413,    0.008333333333330062,
                                  0.0013888888917213717,  0.00019841269863053618,
                                  2.4801521295954376e-05, 2.7557268459997064e-06,
                                  2.7620088445409746e-07, 2.510038549551032e-08};
  /// (2 atanh(s) - 2 s) / s^3 in powers of s^2, for |s| <= 3 - 2 sqrt(2)
  static constexpr std::array log{0.666666666666667,   0.39999999999899444, 0.2857142862600327,
                                  0.22222211130259878, 0.18182889455674947, 0.15331710618210773,
                                  0.14616585424888623};
  /// (tanh(x) - x) / x^3 in powers of x^2, for |x| <= 0.55
  static constexpr std::array tanh{
      -0.3333333333333333,    0.13333333333332714,   -0.053968253967434016, 0.021869488493666944,
      -0.008863234397814355,  0.003592110378689024,  -0.001455661830100716, 0.0005889360520074057,
      -0.0002346347410887237, 8.511313685577672e-05, -2.060276537636634e-05};
};

template <>
struct Constants<float> {
  static constexpr double exp_limit = 86;
  static constexpr double ln2_high = 0x1.62ep-1;
  static constexpr double ln2_low = 0x1.0bfbe8p-15;
  static constexpr std::array exp{0.5, 0.16666576989698775, 0.041666554617204574,
                                  0.008363179052722578, 0.0013926183587713494};
  static constexpr std::array log{0.6666668504515603, 0.39988778282162807, 0.2958005304318844};
  static constexpr std::array tanh{-0.3333333200797698, 0.1333311372902087, -0.05390942882746055,
                                   0.021309388664443474, -0.006610227831114734};
};

/// A floating-point number as an unsigned integer.
template <class T>
struct Bits {
  using Word = hwy::MakeUnsigned<T>;
  using Tag = hn::RebindToUnsigned<typename Pack<T>::Tag>;

  static constexpr int fraction_width = std::numeric_limits<T>::digits - 1;
  static constexpr Word fraction_mask = (Word{1} << fraction_width) - 1;
  static constexpr Word one = std::bit_cast<Word>(T{1});
  /// The numbers from here to twice as much are the whole ones, and their low bits count up.
  static constexpr T first_whole = static_cast<T>(Word{1} << fraction_width);

  static HWY_INLINE auto all(Word word) { return hn::Set(Tag(), word); }
  static HWY_INLINE auto of(Pack<T> x) { return hn::BitCast(Tag(), x.raw); }
  static HWY_INLINE Pack<T> as_number(hn::Vec<Tag> bits) {
    return Pack<T>(hn::BitCast(typename Pack<T>::Tag(), bits));
  }
};

/// x 2^n, where n is in the low bits of `whole`.
template <class T>
HWY_INLINE Pack<T> scaled(Pack<T> x, Pack<T> whole) {
  using B = Bits<T>;
  return B::as_number(hn::Add(B::of(x), hn::ShiftLeft<B::fraction_width>(B::of(whole))));
}

/// The bits of the least fraction that log works with, which is sqrt(1/2).
template <class T>
inline constexpr auto least_fraction =
    std::bit_cast<typename Bits<T>::Word>(std::numbers::sqrt2_v<T> / 2);

/// The bits of x, shifted so that the exponent changes at sqrt(2) instead of 2.
template <class T>
HWY_INLINE auto carried(Pack<T> x) {
  using B = Bits<T>;
  return hn::Add(B::of(x), B::all(B::one - least_fraction<T>));
}

/// The n of x = 2^n m, where m is within a factor of sqrt(2) of 1.
template <class T>
HWY_INLINE Pack<T> exponent_of(Pack<T> x) {
  using B = Bits<T>;
  constexpr T bias = std::numeric_limits<T>::max_exponent - 1;
  const auto exponent = hn::ShiftRight<B::fraction_width>(carried(x));
  return B::as_number(hn::Or(exponent, B::of(Pack<T>(B::first_whole)))) - (B::first_whole + bias);
}

/// The m.
template <class T>
HWY_INLINE Pack<T> fraction_of(Pack<T> x) {
  using B = Bits<T>;
  const auto fraction = hn::And(carried(x), B::all(B::fraction_mask));
  return B::as_number(hn::Add(fraction, B::all(least_fraction<T>)));
}

/// 2^-n
template <class T>
HWY_INLINE Pack<T> inverse_power_of(Pack<T> x) {
  using B = Bits<T>;
  const auto power = hn::AndNot(B::all(B::fraction_mask), carried(x));
  return B::as_number(hn::Sub(B::all(2 * B::one), power));
}

SWITCHBACK_BUNDLED(inverse_power_of)
SWITCHBACK_BUNDLED(scaled)
SWITCHBACK_BUNDLED(exponent_of)
SWITCHBACK_BUNDLED(fraction_of)

// From here on, P is a pack or a bundle.

/// 2^n exp(r), where x = n log(2) + r. For |x| < exp_limit.
template <class P>
HWY_INLINE P exp(P x) {
  using C = Constants<typename P::Lane>;
  const P rounder(1.5 * Bits<typename P::Lane>::first_whole);
  const P rounded = multiply_add(x, P(std::numbers::log2e), rounder);
  const P n = rounded - rounder;
  const P r = multiply_add(n, P(-C::ln2_low), multiply_add(n, P(-C::ln2_high), x));
  return scaled(1 + multiply_add(r * r, polynomial(r, C::exp), r), rounded);
}

/// n log(2) + log(1 + f). With s = f / (2 + f), log(1 + f) = 2 atanh(s), and 2 s = f - s f.
template <class P>
HWY_INLINE P log_of_parts(P n, P f) {
  using C = Constants<typename P::Lane>;
  const P s = f / (2 + f);
  // s f = h - s h, and h is nearly exact.
  const P h = 0.5 * f * f;
  const P tail = multiply_add(s * s, polynomial(s * s, C::log), h);
  const P small = multiply_add(s, tail, n * C::ln2_low) - h;
  return multiply_add(n, P(C::ln2_high), f + small);
}

/// For a positive normal x.
template <class P>
HWY_INLINE P log(P x) {
  return log_of_parts(exponent_of(x), fraction_of(x) - 1);
}

inline constexpr double log1p_limit = 0x1p100;

/// With 1 + x = 2^n (1 + f), f comes from x itself, not from the rounded sum. For x above -1 and
/// below log1p_limit.
template <class P>
HWY_INLINE P log1p(P x) {
  const P inverse = inverse_power_of(1 + x);
  return log_of_parts(exponent_of(1 + x), multiply_add(x, inverse, inverse - 1));
}

/// For any x.
template <class P>
HWY_INLINE P tanh(P x) {
  using C = Constants<typename P::Lane>;
  const P size = abs(x);
  const P far = 1 - 2 / (1 + ordinary::exp(2 * where(size < 20, size, 20)));
  const P near = multiply_add(size * (x * x), polynomial(x * x, C::tanh), size);
  return copysign(where(size > 0.55, far, near), x);
}

}  // namespace switchback::detail::HWY_NAMESPACE::ordinary
HWY_AFTER_NAMESPACE();

#endif
