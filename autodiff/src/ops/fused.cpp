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

struct DividedProduct : Formula<DividedProduct, 3> {
  static HWY_INLINE auto value(auto a, auto b, auto c) { return a * b / c; }
};

struct ScaledQuotient {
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

struct Product {
  static constexpr std::size_t arity = 2;
  static HWY_INLINE auto value(auto a, auto b) { return a * b; }
};

struct ChainTerm {
  using Hasty = Product;
  static constexpr std::size_t arity = 2;
  static HWY_INLINE auto value(auto adjoint, auto slope) { return chain(adjoint, slope); }
};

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

constexpr Op fused(std::string_view name, KernelFinder find_kernel, unsigned cost = 1,
                   std::size_t arity = 3) {
  return {
      .name = name, .kind = OpKind::map, .arity = arity, .cost = cost, .find_kernel = find_kernel};
}

constexpr Op fused_sum(std::string_view name, std::size_t arity, KernelFinder find_kernel) {
  return {.name = name,
          .kind = OpKind::reduce,
          .arity = arity,
          .merge = &sum,
          .find_kernel = find_kernel};
}

constexpr Op add_product = fused("add_product", SWITCHBACK_KERNEL_FINDER(AddProduct));
constexpr Op subtract_product =
    fused("subtract_product", SWITCHBACK_KERNEL_FINDER(SubtractProduct));
constexpr Op add_chain = fused("add_chain", SWITCHBACK_KERNEL_FINDER(AddChain));
constexpr Op subtract_chain = fused("subtract_chain", SWITCHBACK_KERNEL_FINDER(SubtractChain));
constexpr Op chain_product = fused("chain_product", SWITCHBACK_KERNEL_FINDER(ChainProduct));
constexpr Op triple_product = fused("triple_product", SWITCHBACK_KERNEL_FINDER(TripleProduct));
constexpr Op double_chain = fused("double_chain", SWITCHBACK_KERNEL_FINDER(DoubleChain));
constexpr Op divided_product =
    fused("divided_product", SWITCHBACK_KERNEL_FINDER(DividedProduct), 4);
constexpr Op quotient_chain = fused("quotient_chain", SWITCHBACK_KERNEL_FINDER(QuotientChain), 4);
constexpr Op over_nonnegative =
    fused("over_nonnegative", SWITCHBACK_KERNEL_FINDER(OverNonnegative), 4, 2);
constexpr Op root_of_sum = fused("root_of_sum", SWITCHBACK_KERNEL_FINDER(RootOfSum), 8, 2);

constexpr auto pairs = std::to_array<Composition>({
    {&add, 1, &multiply, &add_product},
    {&add, 1, &ops::chain, &add_chain},
    {&add, 0, &multiply, &add_product},
    {&add, 0, &ops::chain, &add_chain},
    {&subtract, 1, &multiply, &subtract_product},
    {&subtract, 1, &ops::chain, &subtract_chain},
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

constexpr Op scaled_difference =
    fused("scaled_difference", SWITCHBACK_KERNEL_FINDER(ScaledDifference));
constexpr Op divided_difference =
    fused("divided_difference", SWITCHBACK_KERNEL_FINDER(DividedDifference), 4);
constexpr Op chained_difference =
    fused("chained_difference", SWITCHBACK_KERNEL_FINDER(ChainedDifference));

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
