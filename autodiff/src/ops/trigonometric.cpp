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

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(sin, Sin);
SWITCHBACK_ELEMENTWISE_OP(cos, Cos);

}  // namespace switchback::ops
#endif
