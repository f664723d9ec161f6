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

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(square, Square);
SWITCHBACK_ELEMENTWISE_OP(sqrt, Sqrt);
SWITCHBACK_ELEMENTWISE_OP(pow, Pow);

}  // namespace switchback::ops
#endif
