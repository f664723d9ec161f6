#include <numbers>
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
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto x) { return exp(x); }
  static auto pullback(auto& g, auto& y, auto& /*x*/) { return chain(g, y); }
};

struct ExpOfDifference {
  static HWY_INLINE auto value(auto a, auto b) { return exp(a - b); }
};

/// exp(x - largest), the terms of logsumexp, with their limits where `largest` is infinite.
struct ExpShifted : Formula<ExpShifted, 2> {
  using Hasty = ExpOfDifference;
  static constexpr unsigned cost = 14;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto x, auto largest) {
    return exp(where(x == largest && x > -infinity, 0, where(x == -infinity, x, x - largest)));
  }
  static auto pullback_a(auto& g, auto& y, auto&...) { return chain(g, y); }
  static auto pullback_b(auto& g, auto& y, auto&...) { return -chain(g, y); }
};

/// largest + log(total), the last step of logsumexp. The total is at least 1, unless all the terms
/// are -inf; the slope then stays finite, so that those terms get zero.
/// `rest` is the total without its term of 1, whose digits that term would round away.
struct LogShifted : Formula<LogShifted, 3> {
  static constexpr unsigned cost = 20;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto total, auto largest, auto rest) {
    return largest + log1p(where(total < 2, rest, total - 1));
  }
  static auto pullback_a(auto& g, auto& /*y*/, auto& total, auto&...) {
    return chain(g, 1 / where(total, total, 1));
  }
  static auto pullback_b(auto& g, auto&...) { return g; }
};

/// Makes the slope of a logarithm NaN where its value is.
struct Nonnegative : Formula<Nonnegative, 1> {
  static HWY_INLINE auto value(auto x) { return nan_if_negative(x); }
  static auto pullback(auto& g, auto&...) { return g; }
};

struct Log : Formula<Log, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 16;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto x) { return log(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return g / nonnegative(x); }
};

struct Log1p : Formula<Log1p, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 20;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto x) { return log1p(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return g / nonnegative(1 + x); }
};

struct Sigmoid : Formula<Sigmoid, 1> {
  static constexpr unsigned cost = 16;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto x) {
    const auto small = exp(-abs(x));
    return where(x > 0, 1, small) / (1 + small);
  }
  // Not y (1 - y), which is 0 as soon as y rounds to 1.
  static auto pullback(auto& g, auto& y, auto& x) { return chain(g, y * sigmoid(-x)); }
};

struct Softplus : Formula<Softplus, 1> {
  static constexpr unsigned cost = 32;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto x) { return maximum(x, 0) + log1p(exp(-abs(x))); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, sigmoid(x)); }
};

struct Exp2 : Formula<Exp2, 1> {
  static constexpr unsigned cost = 12;
  static HWY_INLINE auto value(auto x) { return exp2(x); }
  static auto pullback(auto& g, auto& y, auto& /*x*/) { return chain(std::numbers::ln2 * g, y); }
};

struct Expm1 : Formula<Expm1, 1> {
  static constexpr unsigned cost = 32;
  static HWY_INLINE auto value(auto x) { return expm1(x); }
  // Not y + 1, which is 0 as soon as y rounds to -1.
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, exp(x)); }
};

struct Log2 : Formula<Log2, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 20;
  static HWY_INLINE auto value(auto x) { return log2(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) {
    return std::numbers::log2e * g / nonnegative(x);
  }
};

struct Log10 : Formula<Log10, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 20;
  static HWY_INLINE auto value(auto x) { return log10(x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) {
    return std::numbers::log10e * g / nonnegative(x);
  }
};

struct LogSigmoid : Formula<LogSigmoid, 1> {
  static constexpr unsigned cost = 32;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto x) { return -Softplus::value(-x); }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, sigmoid(-x)); }
};

struct Logit : Formula<Logit, 1> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 28;
  /// log(1 + (1 - 2 q) / q) for the smaller share q keeps its digits around 1/2.
  template <class T>
  static HWY_INLINE Pack<T> value(Pack<T> p) {
    const Pack<T> q = where(p < 0.5, p, 1 - p);
    const Pack<T> usual = copysign(log1p((1 - 2 * q) / q), p - 0.5);
    return patched(
        usual, abs(p) < std::numeric_limits<T>::min(), [](T x) { return std::log(x); }, p);
  }
  static auto pullback(auto& g, auto& /*y*/, auto& p) { return g / nonnegative(p * (1 - p)); }
};

struct Logaddexp : Formula<Logaddexp, 2> {
  static constexpr unsigned cost = 36;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto a, auto b) {
    return maximum(a, b) + log1p(exp(where(a == b, 0, -abs(a - b))));
  }
  static auto pullback_a(auto& g, auto& /*y*/, auto& a, auto& b) {
    return chain(g, exp_share(a, b));
  }
  static auto pullback_b(auto& g, auto& /*y*/, auto& a, auto& b) {
    return chain(g, exp_share(b, a));
  }
};

/// exp(a) / (exp(a) + exp(b)), with the limits that logsumexp's slopes have.
struct ExpShare : Formula<ExpShare, 2> {
  static constexpr unsigned cost = 20;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto a, auto b) {
    return Sigmoid::value(where(a == b, where(a == -infinity, a, 0), a - b));
  }
  static auto pullback_a(auto& g, auto& y, auto& a, auto& b) {
    return chain(g, y * exp_share(b, a));
  }
  static auto pullback_b(auto& g, auto& y, auto& a, auto& b) { return -pullback_a(g, y, a, b); }
};

struct Xlogy : Formula<Xlogy, 2> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 20;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto a, auto b) { return where(a == 0 && !isnan(b), 0, a * log(b)); }
  static auto pullback_a(auto& g, auto& /*y*/, auto& /*a*/, auto& b) { return g * log(b); }
  static auto pullback_b(auto& g, auto& /*y*/, auto& a, auto& b) {
    return chain(a, g / nonnegative(b));
  }
};

struct Xlog1py : Formula<Xlog1py, 2> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 24;
  static constexpr bool takes_bundles = true;
  static HWY_INLINE auto value(auto a, auto b) {
    return where(a == 0 && !isnan(b), 0, a * log1p(b));
  }
  static auto pullback_a(auto& g, auto& /*y*/, auto& /*a*/, auto& b) { return g * log1p(b); }
  static auto pullback_b(auto& g, auto& /*y*/, auto& a, auto& b) {
    return chain(a, g / nonnegative(1 + b));
  }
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
SWITCHBACK_ELEMENTWISE_OP(exp2, Exp2);
SWITCHBACK_ELEMENTWISE_OP(expm1, Expm1);
SWITCHBACK_ELEMENTWISE_OP(log2, Log2);
SWITCHBACK_ELEMENTWISE_OP(log10, Log10);
SWITCHBACK_ELEMENTWISE_OP(log_sigmoid, LogSigmoid);
SWITCHBACK_ELEMENTWISE_OP(logit, Logit);
SWITCHBACK_ELEMENTWISE_OP(logaddexp, Logaddexp);
SWITCHBACK_ELEMENTWISE_OP(exp_share, ExpShare);
SWITCHBACK_ELEMENTWISE_OP(xlogy, Xlogy);
SWITCHBACK_ELEMENTWISE_OP(xlog1py, Xlog1py);

}  // namespace switchback::ops
#endif
