#include "ops/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

struct Add : Numeric<Add, 2> {
  static HWY_INLINE auto value(auto a, auto b) { return a + b; }
  static auto pullback_a(auto& g, auto&...) { return g; }
  static auto pullback_b(auto& g, auto&...) { return g; }
};

struct Subtract : Numeric<Subtract, 2> {
  static HWY_INLINE auto value(auto a, auto b) { return a - b; }
  static auto pullback_a(auto& g, auto&...) { return g; }
  static auto pullback_b(auto& g, auto&...) { return -g; }
};

struct Negate : Numeric<Negate, 1> {
  static HWY_INLINE auto value(auto x) { return -x; }
  static auto pullback(auto& g, auto&...) { return -g; }
};

struct Multiply : Numeric<Multiply, 2> {
  static HWY_INLINE auto value(auto a, auto b) { return a * b; }
  static auto pullback_a(auto& g, auto& /*y*/, auto& /*a*/, auto& b) { return chain(g, b); }
  static auto pullback_b(auto& g, auto& /*y*/, auto& a, auto& /*b*/) { return chain(g, a); }
};

struct Divide : Formula<Divide, 2> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 4;
  static HWY_INLINE auto value(auto a, auto b) { return a / b; }
  static auto pullback_a(auto& g, auto& /*y*/, auto& /*a*/, auto& b) { return g / b; }
  // Not g a / b^2, whose square overflows.
  static auto pullback_b(auto& g, auto& y, auto& /*a*/, auto& b) { return -chain(g / b, y); }
};

struct Chain : Formula<Chain, 2> {
  using Hasty = Multiply;
  static constexpr Flow flow = Flow::chains;
  static HWY_INLINE auto value(auto adjoint, auto slope) { return chain(adjoint, slope); }
  static auto pullback_a(auto& g, auto& /*y*/, auto& /*adjoint*/, auto& slope) {
    return chain(g, slope);
  }
  // Where the adjoint is zero the slope was not used, whatever g is.
  static auto pullback_b(auto& g, auto& /*y*/, auto& adjoint, auto& /*slope*/) {
    return zero_wins(g, adjoint);
  }
};

struct ZeroWins : Formula<ZeroWins, 2> {
  static HWY_INLINE auto value(auto a, auto b) { return where(a == 0 || b == 0, 0, a * b); }
  static auto pullback_a(auto& g, auto& /*y*/, auto& /*a*/, auto& b) { return zero_wins(g, b); }
  static auto pullback_b(auto& g, auto& /*y*/, auto& a, auto& /*b*/) { return zero_wins(g, a); }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(add, Add);
SWITCHBACK_ELEMENTWISE_OP(subtract, Subtract);
SWITCHBACK_ELEMENTWISE_OP(negate, Negate);
SWITCHBACK_ELEMENTWISE_OP(multiply, Multiply);
SWITCHBACK_ELEMENTWISE_OP(divide, Divide);
SWITCHBACK_ELEMENTWISE_OP(chain, Chain);
SWITCHBACK_ELEMENTWISE_OP(zero_wins, ZeroWins);

}  // namespace switchback::ops
#endif
