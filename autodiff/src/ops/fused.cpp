// No tape holds these, so they need no pullbacks.
#include "engine/fused_ops.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/fused.cpp"
#include <hwy/foreach_target.h>

#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

struct AddProduct : Formula<AddProduct, 3> {
  static HWY_INLINE auto value(auto a, auto b, auto c) { return a + b * c; }
};

struct SubtractProduct : Formula<SubtractProduct, 3> {
  static HWY_INLINE auto value(auto a, auto b, auto c) { return a - b * c; }
};

struct AddChain : Formula<AddChain, 3> {
  using Hasty = AddProduct;
  static HWY_INLINE auto value(auto a, auto b, auto c) { return a + chain(b, c); }
};

struct SubtractChain : Formula<SubtractChain, 3> {
  using Hasty = SubtractProduct;
  static HWY_INLINE auto value(auto a, auto b, auto c) { return a - chain(b, c); }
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

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

namespace {

constexpr Op fused(std::string_view name, KernelFinder find_kernel) {
  return {.name = name, .kind = OpKind::map, .arity = 3, .find_kernel = find_kernel};
}

}  // namespace

constexpr Op add_product = fused("add_product", SWITCHBACK_KERNEL_FINDER(AddProduct));
constexpr Op subtract_product =
    fused("subtract_product", SWITCHBACK_KERNEL_FINDER(SubtractProduct));
constexpr Op add_chain = fused("add_chain", SWITCHBACK_KERNEL_FINDER(AddChain));
constexpr Op subtract_chain = fused("subtract_chain", SWITCHBACK_KERNEL_FINDER(SubtractChain));
constexpr Op chain_product = fused("chain_product", SWITCHBACK_KERNEL_FINDER(ChainProduct));
constexpr Op triple_product = fused("triple_product", SWITCHBACK_KERNEL_FINDER(TripleProduct));
constexpr Op double_chain = fused("double_chain", SWITCHBACK_KERNEL_FINDER(DoubleChain));

}  // namespace switchback::ops
#endif
