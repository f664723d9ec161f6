#include <switchback/ops/exponential.hpp>
#include <switchback/ops/likelihood_terms.hpp>
#include <switchback/ops/power.hpp>

#include "ops/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/likelihood_terms.cpp"
#include <hwy/foreach_target.h>

#include "ops/formula-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// 1/3, 1/5, 1/7, ...
inline constexpr std::array odd_reciprocals = [] {
  std::array<double, 14> terms{};
  for (std::size_t k = 0; k < terms.size(); ++k) {
    terms[k] = 1.0 / static_cast<double>(2 * k + 3);
  }
  return terms;
}();

/// x log_ratio + mean - x. With v = (x - mean) / (x + mean) the logarithm is 2 atanh(v), whose
/// series lets the leading terms cancel on paper.
template <class T>
HWY_INLINE Pack<T> deviance_from(Pack<T> x, Pack<T> mean, Pack<T> log_ratio) {
  const Pack<T> v = 0.5 * (x - mean) / (0.5 * x + 0.5 * mean);
  const Pack<T> near = v * ((x - mean) + x * (2 * v * v * polynomial(v * v, odd_reciprocals)));
  const Pack<T> far = x * (log_ratio - 1) + mean;
  return where(x == 0 || (mean == infinity && x > 0), mean, where(abs(v) < 0.25, near, far));
}

struct Deviance : Formula<Deviance, 2> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 36;
  static HWY_INLINE auto value(auto x, auto mean) {
    auto log_ratio = log(where(x == 0, 1, x / mean));
    if (const auto is_out_of_range = abs(log_ratio) == infinity; any(is_out_of_range)) {
      log_ratio = where(is_out_of_range, log(x) - log(mean), log_ratio);
    }
    return deviance_from(x, mean, log_ratio);
  }
  static auto pullback_a(auto& g, auto& /*y*/, auto& x, auto& mean) {
    return g * (log(x) - log(mean));
  }
  static auto pullback_b(auto& g, auto& y, auto& x, auto& mean) {
    return where(isnan(y), g * y, g - chain(x, g / mean));
  }
};

struct DevianceLog : Formula<DevianceLog, 2> {
  static constexpr Flow flow = Flow::pole;
  static constexpr unsigned cost = 44;
  static HWY_INLINE auto value(auto x, auto log_mean) {
    return deviance_from(x, exp(log_mean), log(x) - log_mean);
  }
  static auto pullback_a(auto& g, auto& /*y*/, auto& x, auto& log_mean) {
    return g * (log(x) - log_mean);
  }
  static auto pullback_b(auto& g, auto& /*y*/, auto& x, auto& log_mean) {
    return chain(g, exp(log_mean) - x);
  }
};

struct Log1pSquare : Formula<Log1pSquare, 1> {
  static constexpr unsigned cost = 24;
  static HWY_INLINE auto value(auto x) {
    const auto is_huge = abs(x) > 1e18;
    return where(is_huge, 2, 1) * log1p(where(is_huge, abs(x), x * x));
  }
  static auto pullback(auto& g, auto& /*y*/, auto& x) {
    return chain(2 * g, direction(x, 1) / hypot(x, 1));
  }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::ops {
using namespace detail;

SWITCHBACK_ELEMENTWISE_OP(deviance, Deviance);
SWITCHBACK_ELEMENTWISE_OP(deviance_log, DevianceLog);
SWITCHBACK_ELEMENTWISE_OP(log1p_square, Log1pSquare);

}  // namespace switchback::ops
#endif
