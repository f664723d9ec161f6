// Sums that form their terms as they go.
#include <switchback/engine/basic_ops.hpp>

#include "engine/fused_ops.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/fused_sums.cpp"
#include <hwy/foreach_target.h>

#include "kernels/reduce-inl.hpp"
#include "ops/fused-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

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

using SumOfProducts = Reduction<Adding, Product, false>;
using SumOfSquares = Reduction<Adding, SquareTerm, false>;
using SumOfChains = Reduction<Adding, ChainTerm, false>;
using SumOfAddSquares = Reduction<Adding, AddSquare, false>;
using SumOfSubtractChains = Reduction<Adding, SubtractChain, false>;
using SumOfSquaredDifferences = Reduction<Adding, SquaredDifference, false>;
using SumOfChainedDifferences = Reduction<Adding, ChainedDifference, false>;

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

#define SWITCHBACK_FUSED_SUM(NAME, REDUCTION, ARITY)                        \
  constexpr Op NAME {                                                       \
    .name = #NAME, .kind = OpKind::reduce, .arity = (ARITY), .merge = &sum, \
    .find_kernel = SWITCHBACK_KERNEL_FINDER(REDUCTION)                      \
  }

SWITCHBACK_FUSED_SUM(sum_of_squares, SumOfSquares, 1);
SWITCHBACK_FUSED_SUM(sum_of_chains, SumOfChains, 2);
SWITCHBACK_FUSED_SUM(sum_of_squared_differences, SumOfSquaredDifferences, 2);
SWITCHBACK_FUSED_SUM(sum_of_chained_differences, SumOfChainedDifferences, 3);

namespace {

SWITCHBACK_FUSED_SUM(sum_of_products, SumOfProducts, 2);
SWITCHBACK_FUSED_SUM(sum_of_add_squares, SumOfAddSquares, 2);
SWITCHBACK_FUSED_SUM(sum_of_subtract_chains, SumOfSubtractChains, 3);

struct Summed {
  const Op* term;
  const Op* sum;
};

constexpr auto sums = std::to_array<Summed>({
    {&multiply, &sum_of_products},
    {&square, &sum_of_squares},
    {&ops::chain, &sum_of_chains},
    {&add_square, &sum_of_add_squares},
    {&subtract_chain, &sum_of_subtract_chains},
    {&chained_difference, &sum_of_chained_differences},
});

}  // namespace
}  // namespace switchback::ops

const switchback::Op* switchback::detail::summed_form(const Op& op) {
  const auto* found = std::ranges::find(ops::sums, &op, &ops::Summed::term);
  return found == ops::sums.end() ? nullptr : found->sum;
}
#endif
