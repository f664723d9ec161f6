#include <switchback/ops/error_function.hpp>

#include "ops/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/error_function.cpp"
#include <hwy/foreach_target.h>

#include "kernels/error_function-inl.hpp"
#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

inline constexpr double normal_peak = std::numbers::inv_sqrtpi / std::numbers::sqrt2;

struct Erf : Formula<Erf, 1> {
  static constexpr unsigned cost = 40;
  static HWY_INLINE auto value(auto x) {
    const auto central = x * polynomial(x * x, erf_series);
    const auto is_tail = abs(x) > 1;
    return any(is_tail) ? where(is_tail, copysign(1 - erfc_tail(x), x), central) : central;
  }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, erf_slope(x)); }
};

struct Erfc : Formula<Erfc, 1> {
  static constexpr unsigned cost = 36;
  static HWY_INLINE auto value(auto x) {
    const auto tail = erfc_tail(x);
    return where(x < 0, 2 - tail, tail);
  }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return -chain(g, erf_slope(x)); }
};

struct ErfSlope : Formula<ErfSlope, 1> {
  static constexpr unsigned cost = 20;
  static HWY_INLINE auto value(auto x) { return 2 * std::numbers::inv_sqrtpi * gaussian(x, 1); }
  static auto pullback(auto& g, auto& y, auto& x) { return chain(-2 * g, chain(y, x)); }
};

struct NormalCdf : Formula<NormalCdf, 1> {
  static constexpr unsigned cost = 36;
  static HWY_INLINE auto value(auto x) {
    const auto tail = scaled_normal_tail(x) * gaussian(x, 0.5);
    return where(x > 0, 1 - tail, tail);
  }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, normal_cdf_slope(x)); }
};

struct NormalCdfSlope : Formula<NormalCdfSlope, 1> {
  static constexpr unsigned cost = 20;
  static HWY_INLINE auto value(auto x) { return normal_peak * gaussian(x, 0.5); }
  static auto pullback(auto& g, auto& y, auto& x) { return -chain(g, chain(y, x)); }
};

struct LogNormalCdf : Formula<LogNormalCdf, 1> {
  static constexpr unsigned cost = 56;
  static HWY_INLINE auto value(auto x) {
    const auto scaled = scaled_normal_tail(x);
    const auto tail = scaled * gaussian(x, 0.5);
    const auto logarithm = log_of_sum(where(x > 0, 1, scaled), where(x > 0, -tail, 0));
    return where(x > 0, logarithm, logarithm - 0.5 * x * x);
  }
  static auto pullback(auto& g, auto& /*y*/, auto& x) { return chain(g, inverse_mills(x)); }
};

/// The normal density over the distribution function. On the left their exponentials cancel.
struct InverseMills : Formula<InverseMills, 1> {
  static constexpr unsigned cost = 40;
  static HWY_INLINE auto value(auto x) {
    const auto scaled = scaled_normal_tail(x);
    const auto bell = gaussian(x, 0.5);
    const auto usual =
        normal_peak * where(x > 0, bell, 1) / where(x > 0, 1 - scaled * bell, scaled);
    return where(x < -1e9, -x, usual);
  }
  static auto pullback(auto& g, auto& y, auto& x) { return -chain(g, chain(y, mills_excess(x))); }
};

/// x + inverse_mills(x). On the left that sum would cancel, and Laplace's continued fraction
/// 1 / (-x + 2 / (-x + 3 / ...)) takes its place.
struct MillsExcess : Formula<MillsExcess, 1> {
  static constexpr unsigned cost = 80;
  static HWY_INLINE auto value(auto x) {
    const auto usual = x + InverseMills::value(x);
    const auto is_left = x < -4;
    if (!any(is_left)) {
      return usual;
    }
    decltype(x) fraction(0);
    for (int k = 40; k > 0; --k) {
      fraction = k / (fraction - x);
    }
    return where(is_left, fraction, usual);
  }
  static auto pullback(auto& g, auto& y, auto& x) {
    return chain(g, 1 - chain(inverse_mills(x), y));
  }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(erf, Erf);
SWITCHBACK_ELEMENTWISE_OP(erfc, Erfc);
SWITCHBACK_ELEMENTWISE_OP(erf_slope, ErfSlope);
SWITCHBACK_ELEMENTWISE_OP(normal_cdf, NormalCdf);
SWITCHBACK_ELEMENTWISE_OP(normal_cdf_slope, NormalCdfSlope);
SWITCHBACK_ELEMENTWISE_OP(log_normal_cdf, LogNormalCdf);
SWITCHBACK_ELEMENTWISE_OP(inverse_mills, InverseMills);
SWITCHBACK_ELEMENTWISE_OP(mills_excess, MillsExcess);

}  // namespace switchback::ops
#endif
