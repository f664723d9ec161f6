#include <switchback/ops/power.hpp>
#include <switchback/ops/trigonometric.hpp>

#include "ops/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/trigonometric.cpp"
#include <hwy/foreach_target.h>

#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

struct Sin : Formula<Sin, 1> {
  static constexpr unsigned cost = 16;
  static HWY_INLINE auto value(auto x) { return sin(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, cos(x)); }
};

struct Cos : Formula<Cos, 1> {
  static constexpr unsigned cost = 16;
  static HWY_INLINE auto value(auto x) { return cos(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return -chain(g, sin(x)); }
};

struct Tan : Formula<Tan, 1> {
  static constexpr unsigned cost = 32;
  static HWY_INLINE auto value(auto x) { return tan(x); }
  static auto pullback(auto& g, auto& y, auto& /*x*/) { return chain(g, 1 + square(y)); }
};

struct Asin : Formula<Asin, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 24;
  static HWY_INLINE auto value(auto x) { return asin(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return g / sqrt(one_minus_square(x)); }
};

struct Acos : Formula<Acos, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 24;
  static HWY_INLINE auto value(auto x) { return acos(x); }
  static auto pullback(auto& g, auto& y, auto& x) { return -Asin::pullback(g, y, x); }
};

struct Atan : Formula<Atan, 1> {
  static constexpr unsigned cost = 40;
  static HWY_INLINE auto value(auto x) { return atan(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, atan_slope(x)); }
};

struct AtanSlope : Formula<AtanSlope, 1> {
  static constexpr unsigned cost = 5;
  static HWY_INLINE auto value(auto x) {
    const auto scale = where(abs(x) > 1e18, 0x1p-60, 1);  // x^2 overflows before this underflows
    return scale * scale / (scale * scale + (scale * x) * (scale * x));
  }
  static auto pullback(auto& g, auto& y, auto& x) { return chain(g, -2 * y * chain(y, x)); }
};

/// The slopes are (b, -a) / (a^2 + b^2), formed without the squares. At the origin they are 0.
struct Atan2 : Formula<Atan2, 2> {
  static constexpr unsigned cost = 48;
  /// SLEEF's loses its digits where a quotient nears either end of the range.
  template <class T>
  static HWY_INLINE Pack<T> value(Pack<T> a, Pack<T> b) {
    return patched(
        atan2(a, b), is_extreme(a) || is_extreme(b), [](T y, T x) { return std::atan2(y, x); }, a,
        b);
  }
  template <class T>
  static HWY_INLINE Truth<T> is_extreme(Pack<T> x) {
    constexpr double limit = std::same_as<T, float> ? 1e15 : 1e140;
    return abs(x) > limit || (abs(x) < 1 / limit && x != 0);
  }
  static auto pullback_a(auto& g, auto& /*y*/, auto& a, auto& b) {
    return chain(g, direction(b, a) / radius(a, b));
  }
  static auto pullback_b(auto& g, auto& /*y*/, auto& a, auto& b) {
    return -chain(g, direction(a, b) / radius(a, b));
  }
  static auto radius(auto& a, auto& b) {
    const auto length = hypot(a, b);
    return where(length == 0, 1, length);
  }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(sin, Sin);
SWITCHBACK_ELEMENTWISE_OP(cos, Cos);
SWITCHBACK_ELEMENTWISE_OP(tan, Tan);
SWITCHBACK_ELEMENTWISE_OP(asin, Asin);
SWITCHBACK_ELEMENTWISE_OP(acos, Acos);
SWITCHBACK_ELEMENTWISE_OP(atan, Atan);
SWITCHBACK_ELEMENTWISE_OP(atan_slope, AtanSlope);
SWITCHBACK_ELEMENTWISE_OP(atan2, Atan2);

}  // namespace switchback::ops
#endif
