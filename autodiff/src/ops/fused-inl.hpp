// The formulas of pairs of operations. No tape holds these, so they need no pullbacks.
#if defined(SWITCHBACK_FUSED_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_FUSED_INL_HPP
#undef SWITCHBACK_FUSED_INL_HPP
#else
#define SWITCHBACK_FUSED_INL_HPP
#endif

#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

struct AddProduct : Formula<AddProduct, 3> {
  static HWY_INLINE auto value(auto a, auto b, auto c) { return c + a * b; }
};

struct SubtractProduct : Formula<SubtractProduct, 3> {
  static HWY_INLINE auto value(auto a, auto b, auto c) { return c - a * b; }
};

struct AddChain : Formula<AddChain, 3> {
  using Hasty = AddProduct;
  static HWY_INLINE auto value(auto a, auto b, auto c) { return c + chain(a, b); }
};

struct SubtractChain : Formula<SubtractChain, 3> {
  using Hasty = SubtractProduct;
  static HWY_INLINE auto value(auto a, auto b, auto c) { return c - chain(a, b); }
};

struct TripleProduct : Formula<TripleProduct, 3> {
  static HWY_INLINE auto value(auto a, auto b, auto c) { return a * b * c; }
};

struct ChainProduct : Formula<ChainProduct, 3> {
  using Hasty = TripleProduct;
  static HWY_INLINE auto value(auto a, auto b, auto c) { return chain(a * b, c); }
};

struct DoubleChain : Formula<DoubleChain, 3> {
  using Hasty = TripleProduct;
  static HWY_INLINE auto value(auto a, auto b, auto c) { return chain(chain(a, b), c); }
};

struct AddSquare : Formula<AddSquare, 2> {
  static HWY_INLINE auto value(auto x, auto c) { return c + x * x; }
};

struct SubtractSquare : Formula<SubtractSquare, 2> {
  static HWY_INLINE auto value(auto x, auto c) { return c - x * x; }
};

struct ScaledSquare : Formula<ScaledSquare, 2> {
  static HWY_INLINE auto value(auto x, auto c) { return x * x * c; }
};

struct NegatedProduct : Formula<NegatedProduct, 2> {
  static HWY_INLINE auto value(auto a, auto b) { return -(a * b); }
};

struct SubtractFromNegated : Formula<SubtractFromNegated, 2> {
  static HWY_INLINE auto value(auto a, auto b) { return -a - b; }
};

struct DividedProduct : Formula<DividedProduct, 3> {
  static HWY_INLINE auto value(auto a, auto b, auto c) { return a * b / c; }
};

struct ScaledQuotient : Formula<ScaledQuotient, 3> {
  static HWY_INLINE auto value(auto a, auto b, auto c) { return a / b * c; }
};

struct QuotientChain : Formula<QuotientChain, 3> {
  using Hasty = ScaledQuotient;
  static HWY_INLINE auto value(auto a, auto b, auto c) { return chain(a / b, c); }
};

struct OverNonnegative : Formula<OverNonnegative, 2> {
  static HWY_INLINE auto value(auto x, auto g) { return g / nan_if_negative(x); }
};

struct RootOfSum : Formula<RootOfSum, 2> {
  static HWY_INLINE auto value(auto a, auto b) { return unsigned_sqrt(a + b); }
};

struct ScaledDifference : Formula<ScaledDifference, 3> {
  static HWY_INLINE auto value(auto a, auto b, auto c) { return (a - b) * c; }
};

struct DividedDifference : Formula<DividedDifference, 3> {
  static HWY_INLINE auto value(auto a, auto b, auto c) { return (a - b) / c; }
};

struct ChainedDifference : Formula<ChainedDifference, 3> {
  using Hasty = ScaledDifference;
  static HWY_INLINE auto value(auto a, auto b, auto c) { return chain(c, a - b); }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
