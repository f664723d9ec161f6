#include <switchback/ops/exponential.hpp>

#include "ops/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/exponential.cpp"
#include <hwy/foreach_target.h>

#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

struct Exp : Formula<Exp, 1> {
  static constexpr unsigned cost = 12;
  static HWY_INLINE auto value(auto x) { return exp(x); }
  static auto pullback(auto& g, auto& y, auto& /*x*/) { return chain(g, y); }
};

/// exp(x - largest), the terms of logsumexp, with their limits where `largest` is infinite.
struct ExpShifted : Formula<ExpShifted, 2> {
  static constexpr unsigned cost = 14;
  static HWY_INLINE auto value(auto x, auto largest) {
    return exp(where(x == largest && x > -infinity, 0, where(x == -infinity, x, x - largest)));
  }
  static auto pullback_a(auto& g, auto& y, auto&...) { return chain(g, y); }
  static auto pullback_b(auto& g, auto& y, auto&...) { return -chain(g, y); }
};

/// largest + log(total), the last step of logsumexp. The total is at least 1, unless all the terms
/// are -inf; the slope then stays finite, so that those terms get zero.
struct LogShifted : Formula<LogShifted, 2> {
  static constexpr unsigned cost = 16;
  static HWY_INLINE auto value(auto total, auto largest) { return largest + log(total); }
  static auto pullback_a(auto& g, auto& /*y*/, auto& total, auto& /*largest*/) {
    return chain(g, 1 / where(total, total, 1));
  }
  static auto pullback_b(auto& g, auto&...) { return g; }
};

/// Makes the slope of a logarithm NaN where its value is.
struct Nonnegative : Formula<Nonnegative, 1> {
  static HWY_INLINE auto value(auto x) { return where(x < 0, not_a_number, abs(x)); }
  static auto pullback(auto& g, auto&...) { return g; }
};

struct Log : Formula<Log, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 16;
  static HWY_INLINE auto value(auto x) { return log(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return g / nonnegative(x); }
};

struct Log1p : Formula<Log1p, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 20;
  static HWY_INLINE auto value(auto x) { return log1p(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return g / nonnegative(1 + x); }
};

struct Sigmoid : Formula<Sigmoid, 1> {
  static constexpr unsigned cost = 16;
  static HWY_INLINE auto value(auto x) {
    const auto small = exp(-abs(x));
    return where(x > 0, 1, small) / (1 + small);
  }
  // Not y (1 - y), which is 0 as soon as y rounds to 1.
  static auto pullback(auto& g, auto& y, auto& x) { return chain(g, y * sigmoid(-x)); }
};

struct Softplus : Formula<Softplus, 1> {
  static constexpr unsigned cost = 32;
  static HWY_INLINE auto value(auto x) { return maximum(x, 0) + log1p(exp(-abs(x))); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, sigmoid(x)); }
};

struct Tanh : Formula<Tanh, 1> {
  static constexpr unsigned cost = 40;
  static HWY_INLINE auto value(auto x) { return tanh(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, tanh_slope(x)); }
};

/// 1 - tanh(x)^2 = 4 e / (1 + e)^2 with e = exp(-2 |x|), which keeps its digits in the tails.
struct TanhSlope : Formula<TanhSlope, 1> {
  static constexpr unsigned cost = 16;
  static HWY_INLINE auto value(auto x) {
    const auto small = exp(-2 * abs(x));
    return 4 * small / ((1 + small) * (1 + small));
  }
  static auto pullback(auto& g, auto& y, auto& x) { return chain(g, -2 * y * tanh(x)); }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(exp, Exp);
SWITCHBACK_ELEMENTWISE_OP(exp_shifted, ExpShifted);
SWITCHBACK_ELEMENTWISE_OP(log_shifted, LogShifted);
SWITCHBACK_ELEMENTWISE_OP(nonnegative, Nonnegative);
SWITCHBACK_ELEMENTWISE_OP(log, Log);
SWITCHBACK_ELEMENTWISE_OP(log1p, Log1p);
SWITCHBACK_ELEMENTWISE_OP(sigmoid, Sigmoid);
SWITCHBACK_ELEMENTWISE_OP(softplus, Softplus);
SWITCHBACK_ELEMENTWISE_OP(tanh, Tanh);
SWITCHBACK_ELEMENTWISE_OP(tanh_slope, TanhSlope);

}  // namespace switchback::ops
#endif
