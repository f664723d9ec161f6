#include <switchback/ops/hyperbolic.hpp>
#include <switchback/ops/power.hpp>

#include "ops/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/hyperbolic.cpp"
#include <hwy/foreach_target.h>

#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// Beyond this exp(x) overflows, a little before sinh and cosh do.
template <class T>
inline constexpr double largest_exponent = std::same_as<T, float> ? 88 : 709;

/// Below this x^2 does not overflow in either precision.
inline constexpr double largest_root = 1e18;

struct Sinh : Formula<Sinh, 1> {
  static constexpr unsigned cost = 40;
  template <class T>
  static HWY_INLINE Pack<T> value(Pack<T> x) {
    return patched(
        moderate::sinh(x), abs(x) > largest_exponent<T>, [](T large) { return std::sinh(large); },
        x);
  }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, cosh(x)); }
};

struct Cosh : Formula<Cosh, 1> {
  static constexpr unsigned cost = 40;
  template <class T>
  static HWY_INLINE Pack<T> value(Pack<T> x) {
    return patched(
        moderate::cosh(x), abs(x) > largest_exponent<T>, [](T large) { return std::cosh(large); },
        x);
  }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, sinh(x)); }
};

struct Tanh : Formula<Tanh, 1> {
  static constexpr unsigned cost = 40;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto x) { return tanh(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, tanh_slope(x)); }
};

/// 1 - tanh(x)^2 = 4 e / (1 + e)^2 with e = exp(-2 |x|), which keeps its digits in the tails.
struct TanhSlope : Formula<TanhSlope, 1> {
  static constexpr unsigned cost = 16;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto x) {
    const auto small = exp(-2 * abs(x));
    return 4 * small / ((1 + small) * (1 + small));
  }
  static auto pullback(auto& g, auto& y, auto& x) { return chain(g, -2 * y * tanh(x)); }
};

/// log(x + sqrt(x^2 + 1)), with the 1 taken out of the logarithm.
struct Asinh : Formula<Asinh, 1> {
  static constexpr unsigned cost = 36;
  static HWY_INLINE auto value(auto x) {
    const auto usual = copysign(log1p(abs(x) + x * x / (1 + sqrt(1 + x * x))), x);
    return patched(usual, abs(x) > largest_root, [](auto large) { return std::asinh(large); }, x);
  }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, 1 / hypot(x, 1)); }
};

/// log(x + sqrt(x^2 - 1)), likewise.
struct Acosh : Formula<Acosh, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 32;
  static HWY_INLINE auto value(auto x) {
    const auto usual = where(x < 1, not_a_number, log1p(x - 1 + sqrt((x - 1) * (x + 1))));
    return patched(usual, x > largest_root, [](auto large) { return std::acosh(large); }, x);
  }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return g / (sqrt(x - 1) * sqrt(x + 1)); }
};

/// log((1 + x) / (1 - x)) / 2, likewise.
struct Atanh : Formula<Atanh, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 28;
  static HWY_INLINE auto value(auto x) {
    return copysign(0.5 * log1p(2 * abs(x) / (1 - abs(x))), x);
  }
  static auto pullback(auto& g, auto& /*y*/, auto& x) {
    return g / nonnegative(one_minus_square(x));
  }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(sinh, Sinh);
SWITCHBACK_ELEMENTWISE_OP(cosh, Cosh);
SWITCHBACK_ELEMENTWISE_OP(tanh, Tanh);
SWITCHBACK_ELEMENTWISE_OP(tanh_slope, TanhSlope);
SWITCHBACK_ELEMENTWISE_OP(asinh, Asinh);
SWITCHBACK_ELEMENTWISE_OP(acosh, Acosh);
SWITCHBACK_ELEMENTWISE_OP(atanh, Atanh);

}  // namespace switchback::ops
#endif
