// No tape holds these, so they need no pullbacks.
#include <switchback/engine/basic_ops.hpp>
#include <switchback/ops/power.hpp>

#include "engine/fused_ops.hpp"
#include "kernels/dispatch.hpp"
#include "ops/internal.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/fused.cpp"
#include <hwy/foreach_target.h>

#include "kernels/reduce-inl.hpp"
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

struct SquaredDifference {
  static constexpr std::size_t arity = 2;
  static HWY_INLINE auto value(auto a, auto b) { return (a - b) * (a - b); }
};

struct SquareTerm {
  static constexpr std::size_t arity = 1;
  static HWY_INLINE auto value(auto x) { return x * x; }
};

struct Product {
  static constexpr std::size_t arity = 2;
  static HWY_INLINE auto value(auto a, auto b) { return a * b; }
};

struct ChainTerm {
  using Hasty = Product;
  static constexpr std::size_t arity = 2;
  static HWY_INLINE auto value(auto adjoint, auto slope) { return chain(adjoint, slope); }
};

using SumOfSquares = Reduction<Adding, SquareTerm, false>;
using SumOfProducts = Reduction<Adding, Product, false>;
using SumOfChains = Reduction<Adding, ChainTerm, false>;
using SumOfSquaredDifferences = Reduction<Adding, SquaredDifference, false>;
using SumOfChainedDifferences = Reduction<Adding, ChainedDifference, false>;

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

namespace {

constexpr Op fused_sum(std::string_view name, std::size_t arity, KernelFinder find_kernel) {
  return {.name = name,
          .kind = OpKind::reduce,
          .arity = arity,
          .merge = &sum,
          .find_kernel = find_kernel};
}

#define SWITCHBACK_FUSED_MAP(NAME, FORMULA, COST)                                     \
  constexpr Op NAME {                                                                 \
    .name = #NAME, .kind = OpKind::map, .arity = HWY_STATIC_DISPATCH(FORMULA)::arity, \
    .cost = (COST), .find_kernel = SWITCHBACK_KERNEL_FINDER(FORMULA)                  \
  }

SWITCHBACK_FUSED_MAP(add_product, AddProduct, 1);
SWITCHBACK_FUSED_MAP(subtract_product, SubtractProduct, 1);
SWITCHBACK_FUSED_MAP(add_chain, AddChain, 1);
SWITCHBACK_FUSED_MAP(subtract_chain, SubtractChain, 1);
SWITCHBACK_FUSED_MAP(add_square, AddSquare, 1);
SWITCHBACK_FUSED_MAP(subtract_square, SubtractSquare, 1);
SWITCHBACK_FUSED_MAP(subtract_from_negated, SubtractFromNegated, 1);
SWITCHBACK_FUSED_MAP(negated_product, NegatedProduct, 1);
SWITCHBACK_FUSED_MAP(scaled_square, ScaledSquare, 1);
SWITCHBACK_FUSED_MAP(triple_product, TripleProduct, 1);
SWITCHBACK_FUSED_MAP(chain_product, ChainProduct, 1);
SWITCHBACK_FUSED_MAP(double_chain, DoubleChain, 1);
SWITCHBACK_FUSED_MAP(divided_product, DividedProduct, 4);
SWITCHBACK_FUSED_MAP(scaled_quotient, ScaledQuotient, 4);
SWITCHBACK_FUSED_MAP(quotient_chain, QuotientChain, 4);
SWITCHBACK_FUSED_MAP(over_nonnegative, OverNonnegative, 4);
SWITCHBACK_FUSED_MAP(root_of_sum, RootOfSum, 8);

constexpr auto pairs = std::to_array<Composition>({
    {&add, 1, &multiply, &add_product},
    {&add, 1, &ops::chain, &add_chain},
    {&add, 1, &square, &add_square},
    {&add, 0, &square, &add_square},
    {&add, 0, &multiply, &add_product},
    {&add, 0, &ops::chain, &add_chain},
    {&subtract, 1, &multiply, &subtract_product},
    {&subtract, 1, &ops::chain, &subtract_chain},
    {&subtract, 1, &square, &subtract_square},
    {&subtract, 0, &negate, &subtract_from_negated},
    {&negate, 0, &multiply, &negated_product},
    {&multiply, 0, &divide, &scaled_quotient},
    {&multiply, 1, &divide, &scaled_quotient},
    {&multiply, 0, &square, &scaled_square},
    {&multiply, 1, &square, &scaled_square},
    {&multiply, 0, &multiply, &triple_product},
    {&multiply, 1, &multiply, &triple_product},
    {&ops::chain, 0, &multiply, &chain_product},
    {&ops::chain, 0, &ops::chain, &double_chain},
    {&ops::chain, 0, &divide, &quotient_chain},
    {&divide, 0, &multiply, &divided_product},
    {&divide, 1, &ops::nonnegative, &over_nonnegative},
    {&ops::sqrt, 0, &add, &root_of_sum},
});

}  // namespace

SWITCHBACK_FUSED_MAP(scaled_difference, ScaledDifference, 1);
SWITCHBACK_FUSED_MAP(divided_difference, DividedDifference, 4);
SWITCHBACK_FUSED_MAP(chained_difference, ChainedDifference, 1);

constexpr Op sum_of_squares =
    fused_sum("sum_of_squares", 1, SWITCHBACK_KERNEL_FINDER(SumOfSquares));
constexpr Op sum_of_products =
    fused_sum("sum_of_products", 2, SWITCHBACK_KERNEL_FINDER(SumOfProducts));
constexpr Op sum_of_chains = fused_sum("sum_of_chains", 2, SWITCHBACK_KERNEL_FINDER(SumOfChains));
constexpr Op sum_of_squared_differences =
    fused_sum("sum_of_squared_differences", 2, SWITCHBACK_KERNEL_FINDER(SumOfSquaredDifferences));
constexpr Op sum_of_chained_differences =
    fused_sum("sum_of_chained_differences", 3, SWITCHBACK_KERNEL_FINDER(SumOfChainedDifferences));

}  // namespace switchback::ops

std::span<const switchback::detail::Composition> switchback::detail::compositions() {
  return ops::pairs;
}
#endif
