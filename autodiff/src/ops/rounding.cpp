#include <switchback/ops/rounding.hpp>

#include "ops/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/rounding.cpp"
#include <hwy/foreach_target.h>

#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

template <class Self>
struct Rounding : Formula<Self, 1> {
  static constexpr bool is_stepwise = true;
};

/// Halves go to the even neighbour. Adding 2^(digits - 1) leaves no room for a fraction.
struct Rint : Rounding<Rint> {
  template <class T>
  static HWY_INLINE Pack<T> value(Pack<T> x) {
    constexpr T whole = 1 / std::numeric_limits<T>::epsilon();
    return where(abs(x) < whole, copysign(abs(x) + whole - whole, x), x);
  }
};

struct Floor : Rounding<Floor> {
  static HWY_INLINE auto value(auto x) {
    const auto nearest = Rint::value(x);
    return where(nearest > x, nearest - 1, nearest);
  }
};

struct Ceil : Rounding<Ceil> {
  static HWY_INLINE auto value(auto x) { return -Floor::value(-x); }
};

struct Trunc : Rounding<Trunc> {
  static HWY_INLINE auto value(auto x) { return copysign(Floor::value(abs(x)), x); }
};

/// Halves go away from zero.
struct Round : Rounding<Round> {
  static HWY_INLINE auto value(auto x) {
    const auto below = Floor::value(abs(x));
    return copysign(where(abs(x) - below < 0.5, below, below + 1), x);
  }
};

struct Fmod : Formula<Fmod, 2> {
  static constexpr unsigned cost = 20;
  /// A fused multiply-add gives the exact remainder whenever the whole quotient is right.
  template <class T>
  static HWY_INLINE Pack<T> value(Pack<T> a, Pack<T> b) {
    constexpr T largest_quotient = HWY_NATIVE_FMA ? 1 / std::numeric_limits<T>::epsilon() : 3;
    const Pack<T> quotient = Floor::value(abs(a / b));
    const Pack<T> rest = multiply_add(-quotient, abs(b), abs(a));
    const Truth<T> is_exact = quotient < largest_quotient && 0 <= rest;
    return patched(copysign(rest, a), !is_exact, [](T x, T y) { return std::fmod(x, y); }, a, b);
  }
  static auto pullback_a(auto& g, auto& y, auto&...) { return chain(g, where(isnan(y), y, 1)); }
  static auto pullback_b(auto& g, auto& y, auto& a, auto& b) { return chain(g, rint((y - a) / b)); }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(rint, Rint);
SWITCHBACK_ELEMENTWISE_OP(floor, Floor);
SWITCHBACK_ELEMENTWISE_OP(ceil, Ceil);
SWITCHBACK_ELEMENTWISE_OP(trunc, Trunc);
SWITCHBACK_ELEMENTWISE_OP(round, Round);
SWITCHBACK_ELEMENTWISE_OP(fmod, Fmod);

}  // namespace switchback::ops
#endif
