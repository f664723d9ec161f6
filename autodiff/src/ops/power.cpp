#include <switchback/ops/exponential.hpp>
#include <switchback/ops/power.hpp>

#include "ops/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/power.cpp"
#include <hwy/foreach_target.h>

#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

struct Square : Numeric<Square, 1> {
  static HWY_INLINE auto value(auto x) { return x * x; }
  // The adjoint is often one number, which is cheaper to double than x.
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(2 * g, x); }
};

struct Sqrt : Formula<Sqrt, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 8;
  static HWY_INLINE auto value(auto x) { return unsigned_sqrt(x); }
  static auto pullback(auto& g, auto& y, auto& /*x*/) { return 0.5 * g / y; }
};

/// a^size, for a size of at most 4 that is a multiple of 1/2.
template <class T>
HWY_INLINE Pack<T> small_power(Pack<T> a, Pack<T> size, Truth<T> has_half) {
  const Pack<T> square = a * a;
  const Pack<T> first = where(size < 2, where(size < 1, 1, a), square);
  const Pack<T> whole = first * where(size < 3, 1, where(size < 4, a, square));
  return any(has_half) ? where(has_half, whole * sqrt(a), whole) : whole;
}

struct Pow : Formula<Pow, 2> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 64;

  /// The exponents that people write take a few products, unless those leave the normal numbers.
  template <class T>
  static HWY_INLINE Pack<T> value(Pack<T> a, Pack<T> b) {
    const Pack<T> size = abs(b);
    const Truth<T> is_small = size <= 4 && 2 * size == Pack<T>(hn::Floor((2 * size).raw));
    if (!any(is_small)) {
      return pow(a, b);
    }
    const Truth<T> has_half = size != Pack<T>(hn::Floor(size.raw));
    const Pack<T> power = small_power(a, size, has_half);
    const Pack<T> quick = any(b < 0) ? where(b < 0, 1 / power, power) : power;
    constexpr T least = std::numeric_limits<T>::min();
    const Truth<T> is_normal = abs(power) > least && abs(quick) > least && abs(power) < infinity;
    const Truth<T> holds = is_small && (is_normal || (a == 0 && !has_half));
    return all(holds) ? quick : where(holds, quick, pow(a, b));
  }

  static auto pullback_a(auto& g, auto& /*y*/, auto& a, auto& b) {
    const auto slope = chain(b, pow(a, b - 1));
    // Only at a true pole may a zero adjoint not win.
    return where(a == 0 && b < 1, g * slope, chain(g, slope));
  }

  static auto pullback_b(auto& g, auto& y, auto& a, auto& /*b*/) {
    return chain(g, chain(y, log(a)));
  }
};

struct Cbrt : Formula<Cbrt, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 40;
  static HWY_INLINE auto value(auto x) { return cbrt(x); }
  // The pole lies inside the domain, so an infinite slope must not turn into 0 further on.
  static auto pullback(auto& g, auto& y, auto& x) {
    return g / where(x == 0, not_a_number, 3 * square(y));
  }
};

/// A power of two that brings a and b to where their squares neither overflow nor underflow.
template <class T>
HWY_INLINE Pack<T> scale_for_squares(Pack<T> a, Pack<T> b) {
  constexpr double large = std::same_as<T, float> ? 0x1p50 : 0x1p450;
  constexpr double scale = std::same_as<T, float> ? 0x1p90 : 0x1p600;
  const Pack<T> size = abs(a) + abs(b);
  return where(size > large, 1 / scale, where(size < 1 / large, scale, 1));
}

struct Hypot : Formula<Hypot, 2> {
  static constexpr unsigned cost = 20;
  static HWY_INLINE auto value(auto a, auto b) {
    const auto scale = scale_for_squares(a, b);
    const auto length = sqrt(multiply_add(a * scale, a * scale, (b * scale) * (b * scale))) / scale;
    return where(abs(a) == infinity || abs(b) == infinity, infinity, length);
  }
  static auto pullback_a(auto& g, auto& /*y*/, auto& a, auto& b) {
    return chain(g, direction(a, b));
  }
  static auto pullback_b(auto& g, auto& /*y*/, auto& a, auto& b) {
    return chain(g, direction(b, a));
  }
};

/// a / hypot(a, b), with its limits at infinity, and 0 at the origin.
struct Direction : Formula<Direction, 2> {
  static constexpr unsigned cost = 20;
  static HWY_INLINE auto value(auto a, auto b) {
    const auto scale = scale_for_squares(a, b);
    const auto u = a * scale;
    const auto v = b * scale;
    const auto usual = where(a == 0 && b == 0, 0, u / sqrt(multiply_add(u, u, v * v)));
    return where(abs(a) == infinity && abs(b) < infinity, copysign(1, a), usual);
  }
  static auto pullback_a(auto& g, auto& /*y*/, auto& a, auto& b) {
    return chain(g, chain(square(direction(b, a)), 1 / hypot(a, b)));
  }
  static auto pullback_b(auto& g, auto& y, auto& a, auto& b) {
    return -chain(g, chain(y * direction(b, a), 1 / hypot(a, b)));
  }
};

struct OneMinusSquare : Formula<OneMinusSquare, 1> {
  static HWY_INLINE auto value(auto x) { return (1 - x) * (1 + x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(-2 * g, x); }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(square, Square);
SWITCHBACK_ELEMENTWISE_OP(sqrt, Sqrt);
SWITCHBACK_ELEMENTWISE_OP(pow, Pow);
SWITCHBACK_ELEMENTWISE_OP(cbrt, Cbrt);
SWITCHBACK_ELEMENTWISE_OP(hypot, Hypot);
SWITCHBACK_ELEMENTWISE_OP(direction, Direction);
SWITCHBACK_ELEMENTWISE_OP(one_minus_square, OneMinusSquare);

}  // namespace switchback::ops
#endif
