// The bases of elementwise formulas: see elementwise.hpp.
#if defined(SWITCHBACK_FORMULA_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_FORMULA_INL_HPP
#undef SWITCHBACK_FORMULA_INL_HPP
#else
#define SWITCHBACK_FORMULA_INL_HPP
#endif

#include "engine/op.hpp"
#include "kernels/long_map-inl.hpp"
#include "kernels/map-inl.hpp"
#include "kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// From this cost on, unrolling a formula's loop adds only compile time.
inline constexpr unsigned long_formula_cost = 20;

template <class Self, std::size_t Arity, Typing Types = Typing::floating>
struct Formula {
  static constexpr std::size_t arity = Arity;
  static constexpr Typing typing = Types;
  static constexpr Flow flow = Flow::elementwise;
  static constexpr unsigned cost = 1;
  /// Whether the result is piecewise constant, and so never carries a gradient.
  static constexpr bool is_stepwise = Types == Typing::predicate;
  /// Whether `value` uses only what bundles have: arithmetic, `where`, exp, log, log1p and tanh.
  static constexpr bool takes_bundles = false;

  static double value_at(std::same_as<double> auto... x) {
    return hn::GetLane(Self::value(Pack<double>(x)...).raw);
  }

  static Kernel find_kernel(DType dtype, const Geometry& geometry) {
    if constexpr (Self::cost >= long_formula_cost || Self::takes_bundles) {
      static_assert(Types == Typing::floating);
      return dtype == DType::float32 ? &LongMapLoop<Self, float>::run
                                     : &LongMapLoop<Self, double>::run;
    } else {
      return find_loop<MapLoop<Self>, Types != Typing::floating>(dtype, geometry);
    }
  }
};

/// A formula that also works on integers.
template <class Self, std::size_t Arity>
using Numeric = Formula<Self, Arity, Typing::numeric>;

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
