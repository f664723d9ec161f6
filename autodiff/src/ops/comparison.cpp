#include "ops/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/comparison.cpp"
#include <hwy/foreach_target.h>

#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// Gives 1 where Self::holds, in the operands' own type, so that it needs no conversion in a tile.
template <class Self>
struct Predicate : Formula<Self, 2, Typing::predicate> {
  static HWY_INLINE auto value(auto a, auto b) { return where(Self::holds(a, b), 1, 0); }
};

struct Equal : Predicate<Equal> {
  static HWY_INLINE auto holds(auto a, auto b) { return a == b; }
};

struct NotEqual : Predicate<NotEqual> {
  static HWY_INLINE auto holds(auto a, auto b) { return a != b; }
};

struct Less : Predicate<Less> {
  static HWY_INLINE auto holds(auto a, auto b) { return a < b; }
};

struct LessEqual : Predicate<LessEqual> {
  static HWY_INLINE auto holds(auto a, auto b) { return a <= b; }
};

struct Greater : Predicate<Greater> {
  static HWY_INLINE auto holds(auto a, auto b) { return Less::holds(b, a); }
};

struct GreaterEqual : Predicate<GreaterEqual> {
  static HWY_INLINE auto holds(auto a, auto b) { return LessEqual::holds(b, a); }
};

struct LogicalAnd : Predicate<LogicalAnd> {
  static HWY_INLINE auto holds(auto a, auto b) { return a != 0 && b != 0; }
};

struct LogicalOr : Predicate<LogicalOr> {
  static HWY_INLINE auto holds(auto a, auto b) { return a != 0 || b != 0; }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(equal, Equal);
SWITCHBACK_ELEMENTWISE_OP(not_equal, NotEqual);
SWITCHBACK_ELEMENTWISE_OP(less, Less);
SWITCHBACK_ELEMENTWISE_OP(less_equal, LessEqual);
SWITCHBACK_ELEMENTWISE_OP(greater, Greater);
SWITCHBACK_ELEMENTWISE_OP(greater_equal, GreaterEqual);
SWITCHBACK_ELEMENTWISE_OP(logical_and, LogicalAnd);
SWITCHBACK_ELEMENTWISE_OP(logical_or, LogicalOr);

}  // namespace switchback::ops
#endif
