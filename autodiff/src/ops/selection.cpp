#include "ops/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/selection.cpp"
#include <hwy/foreach_target.h>

#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

struct Where : Numeric<Where, 3> {
  static constexpr Flow flow = Flow::selects;
  static HWY_INLINE auto value(auto condition, auto a, auto b) {
    return where(condition == 0, b, a);
  }
  static auto pullback_b(auto& g, auto& /*y*/, auto& condition, auto&...) {
    return where(condition, g, 0);
  }
  static auto pullback_c(auto& g, auto& /*y*/, auto& condition, auto&...) {
    return where(condition, 0, g);
  }
};

struct Route : Formula<Route, 3> {
  static constexpr Flow flow = Flow::selects;
  static constexpr unsigned cost = 2;
  static HWY_INLINE auto value(auto adjoint, auto a, auto b) {
    const auto undecided = where(a == b, 0.5, not_a_number) * adjoint;
    return where(a > b, adjoint, where(a < b || adjoint == 0, 0, undecided));
  }
  static auto pullback_a(auto& g, auto& /*y*/, auto& /*adjoint*/, auto& a, auto& b) {
    return route(g, a, b);
  }
};

/// What a pole passes back, without the NaN that it made of an element that was not selected. A
/// plain zero stays linked, since it may have a slope of its own.
struct IfSelected : Formula<IfSelected, 2> {
  static constexpr Flow flow = Flow::selects;
  static HWY_INLINE auto value(auto part, auto marks) {
    return where(marks == 0 && isnan(part), 0, part);
  }
  static auto pullback_a(auto& g, auto& /*y*/, auto& part, auto& marks) {
    return where(marks == 0 && part != part, 0, g);  // NOLINT(misc-redundant-expression): NaN
  }
};

struct Maximum : Numeric<Maximum, 2> {
  static constexpr Flow flow = Flow::selects;
  static HWY_INLINE auto value(auto a, auto b) { return maximum(a, b); }
  static auto pullback_a(auto& g, auto& /*y*/, auto& a, auto& b) { return route(g, a, b); }
  static auto pullback_b(auto& g, auto& /*y*/, auto& a, auto& b) { return route(g, b, a); }
};

struct Minimum : Numeric<Minimum, 2> {
  static constexpr Flow flow = Flow::selects;
  static HWY_INLINE auto value(auto a, auto b) { return where(a < b || isnan(a), a, b); }
  static auto pullback_a(auto& g, auto& /*y*/, auto& a, auto& b) { return route(g, b, a); }
  static auto pullback_b(auto& g, auto& /*y*/, auto& a, auto& b) { return route(g, a, b); }
};

struct Abs : Numeric<Abs, 1> {
  static HWY_INLINE auto value(auto x) { return abs(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, sign(x)); }
};

struct Sign : Numeric<Sign, 1> {
  static constexpr bool is_stepwise = true;
  static HWY_INLINE auto value(auto x) { return where(x > 0, 1, where(x < 0, -1, x)); }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(where, Where);
SWITCHBACK_ELEMENTWISE_OP(route, Route);
SWITCHBACK_ELEMENTWISE_OP(if_selected, IfSelected);
SWITCHBACK_ELEMENTWISE_OP(maximum, Maximum);
SWITCHBACK_ELEMENTWISE_OP(minimum, Minimum);
SWITCHBACK_ELEMENTWISE_OP(abs, Abs);
SWITCHBACK_ELEMENTWISE_OP(sign, Sign);

}  // namespace switchback::ops
#endif
