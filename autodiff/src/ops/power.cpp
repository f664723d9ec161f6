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
  // Adding 0 turns -0 into 0, whose slope has the right sign.
  static HWY_INLINE auto value(auto x) { return sqrt(x + 0); }
  static auto pullback(auto& g, auto& y, auto& /*x*/) { return 0.5 * g / y; }
};

struct Pow : Formula<Pow, 2> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 64;
  static HWY_INLINE auto value(auto a, auto b) { return pow(a, b); }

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
