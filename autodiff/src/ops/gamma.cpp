#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/ops/exponential.hpp>
#include <switchback/ops/gamma.hpp>
#include <switchback/ops/likelihood_terms.hpp>

#include "ops/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/gamma.cpp"
#include <hwy/foreach_target.h>

#include "kernels/gamma-inl.hpp"
#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// g slope, for a function with poles at 0, -1, -2, ... For x > 0 a slope can only have overflowed,
/// so there a zero adjoint wins.
auto chain_near_poles(const auto& g, const auto& slope, const auto& x) {
  return where(x > 0, chain(g, slope), g * slope);
}

struct Lgamma : Formula<Lgamma, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 56;
  static HWY_INLINE auto value(auto x) {
    return patched(small_or_large<LgammaPieces>(abs(x)), x < 0, single::lgamma, x);
  }
  // The slope overflows only for subnormal x.
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return g * digamma(x); }
};

struct Tgamma : Formula<Tgamma, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 600;
  static HWY_INLINE auto value(auto x) {
    return each_lane([](auto number) { return std::tgamma(number); }, x);
  }
  static auto pullback(auto& g, auto& y, auto& x) { return chain_near_poles(g, y * digamma(x), x); }
};

struct Digamma : Formula<Digamma, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 48;
  static HWY_INLINE auto value(auto x) {
    constexpr double root = 1.4616321449683623;  // where the terms of the formula cancel
    return patched(
        small_or_large<DigammaPieces>(abs(x)), x < 0 || abs(x - root) < 1. / 128,
        [](double number) { return single::polygamma(0, number); }, x);
  }
  static auto pullback(auto& g, auto& /*y*/, auto& x) {
    return chain_near_poles(g, polygamma(1, x), x);
  }
};

struct Polygamma : Formula<Polygamma, 2> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 600;
  static HWY_INLINE auto value(auto order, auto x) {
    return each_lane(single::polygamma, order, x);
  }
  static auto pullback_b(auto& g, auto& /*y*/, auto& order, auto& x) {
    return chain_near_poles(g, polygamma(order + 1, x), x);
  }
};

/// A derivative of log(x!) - x log(x) + x, of the given order.
struct FactorialRest : Formula<FactorialRest, 2> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 64;
  template <class T>
  static HWY_INLINE Pack<T> value(Pack<T> order, Pack<T> x) {
    Pack<T> result(0);
    if (any(order == 0)) {
      result = look_up_factorial_rest(x);
    }
    if (any(order == 1)) {
      result = where(order == 1, small_or_large<FactorialRestSlopePieces>(x), result);
    }
    return patched(result, order != 0 && order != 1, single::factorial_rest, order, x);
  }
  static auto pullback_b(auto& g, auto& /*y*/, auto& order, auto& x) {
    return chain_near_poles(g, factorial_rest(x, order + 1), x);
  }
};

/// With lgamma(x) = rest(x) + (x - 1) log(x) - x for the larger operand and for the sum, their
/// large terms cancel on paper.
struct Lbeta : Formula<Lbeta, 2> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 220;
  static HWY_INLINE auto value(auto a, auto b) {
    const auto low = where(a < b, a, b);
    const auto high = where(a < b, b, a);
    const auto rest_of_pair = rest(high) - rest(low + high);
    const auto ratio = low / high;
    const auto growth = log1p(ratio);  // log((low + high) / high)
    // high growth, also where the ratio underflows
    const auto spread = where(ratio < 1e-30, low, high * growth);
    const auto usual = small_or_large<LgammaPieces>(low) +
                       where(low + high == infinity, 0, rest_of_pair) + (low - spread) -
                       (low - 1) * growth - low * log(high);
    const auto inside = where(low == 0, infinity, where(high == infinity, -infinity, usual));
    return where(0 <= a && 0 <= b, inside, not_a_number);
  }
  static HWY_INLINE auto rest(auto x) { return small_or_large<FactorialRestPieces>(x); }

  /// digamma(a) - digamma(a + b), by the same split.
  static auto pullback_a(auto& g, auto& /*y*/, auto& a, auto& b) {
    const auto total = a + nonnegative(b);
    const auto growth = where(a > b, log1p(b / a), log(total) - log(a));
    const auto rests = factorial_rest(a, 1) - factorial_rest(total, 1);
    return g *
           where(a < 1, digamma(nonnegative(a)) - digamma(total), rests - growth - b / total / a);
  }
  static auto pullback_b(auto& g, auto& y, auto& a, auto& b) { return pullback_a(g, y, b, a); }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(lgamma, Lgamma);
SWITCHBACK_ELEMENTWISE_OP(tgamma, Tgamma);
SWITCHBACK_ELEMENTWISE_OP(digamma, Digamma);
SWITCHBACK_ELEMENTWISE_OP(polygamma, Polygamma);
SWITCHBACK_ELEMENTWISE_OP(factorial_rest, FactorialRest);
SWITCHBACK_ELEMENTWISE_OP(lbeta, Lbeta);

}  // namespace switchback::ops

void switchback::detail::require_polygamma_order(double order) {
  if (std::isnan(single::polygamma(order, std::numeric_limits<double>::infinity()))) {
    throw Error(
        fmt::format("polygamma: the order is {}, but it must be a whole number from 0 to {}. The "
                    "order comes first: polygamma(1, x).",
                    order, single::max_polygamma_order));
  }
}
#endif
