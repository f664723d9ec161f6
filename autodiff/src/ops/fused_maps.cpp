// The elementwise pairs that the engine runs as one kernel.
#include <switchback/engine/basic_ops.hpp>
#include <switchback/ops/power.hpp>

#include "engine/fused_ops.hpp"
#include "kernels/dispatch.hpp"
#include "ops/internal.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/fused_maps.cpp"
#include <hwy/foreach_target.h>

#include "ops/fused-inl.hpp"

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

namespace {

#define SWITCHBACK_FUSED_MAP(NAME, FORMULA, COST)                                     \
  constexpr Op NAME {                                                                 \
    .name = #NAME, .kind = OpKind::map, .arity = HWY_STATIC_DISPATCH(FORMULA)::arity, \
    .cost = (COST), .find_kernel = SWITCHBACK_KERNEL_FINDER(FORMULA)                  \
  }

SWITCHBACK_FUSED_MAP(add_product, AddProduct, 1);
SWITCHBACK_FUSED_MAP(subtract_product, SubtractProduct, 1);
SWITCHBACK_FUSED_MAP(add_chain, AddChain, 1);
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
SWITCHBACK_FUSED_MAP(add_square, AddSquare, 1);
SWITCHBACK_FUSED_MAP(subtract_chain, SubtractChain, 1);

}  // namespace switchback::ops

std::span<const switchback::detail::Composition> switchback::detail::compositions() {
  return ops::pairs;
}
#endif
