#include <algorithm>
#include <cmath>
#include <numbers>
#include <switchback/optim/schedules.hpp>

#include "require.hpp"

namespace switchback {

namespace {

void require_decay(std::string_view option, double factor) {
  detail::require(factor > 0 && factor <= 1, option, factor, "above 0 and at most 1");
}

}  // namespace

double InverseSqrt::operator()(std::size_t t) const {
  return initial / std::sqrt(static_cast<double>(t) + 1);
}

void InverseSqrt::validate() const {
  detail::require_positive("InverseSqrt: initial", initial);
}

double InverseTime::operator()(std::size_t t) const {
  return initial / (static_cast<double>(t) + 1);
}

void InverseTime::validate() const {
  detail::require_positive("InverseTime: initial", initial);
}

double StepDecay::operator()(std::size_t t) const {
  const std::size_t drops = t / every;
  return initial * std::pow(factor, static_cast<double>(drops));
}

void StepDecay::validate() const {
  detail::require_positive("StepDecay: initial", initial);
  require_decay("StepDecay: factor", factor);
  detail::require(every > 0, "StepDecay: every", 0, "at least 1");
}

double ExponentialDecay::operator()(std::size_t t) const {
  return initial * std::pow(factor, static_cast<double>(t));
}

void ExponentialDecay::validate() const {
  detail::require_positive("ExponentialDecay: initial", initial);
  require_decay("ExponentialDecay: factor", factor);
}

double CosineDecay::operator()(std::size_t t) const {
  const double share = static_cast<double>(std::min(t, steps)) / static_cast<double>(steps);
  return std::lerp(last, initial, (1 + std::cos(std::numbers::pi * share)) / 2);
}

void CosineDecay::validate() const {
  detail::require_positive("CosineDecay: initial", initial);
  detail::require(steps > 0, "CosineDecay: steps", 0, "at least 1");
  detail::require_not_negative("CosineDecay: last", last);
}

double WarmUp::operator()(std::size_t t) const {
  if (t >= steps) {
    return then(t - steps);
  }
  return then(0) * static_cast<double>(t + 1) / static_cast<double>(steps);
}

void WarmUp::validate() const {
  if (const std::optional<double> constant = then.constant()) {
    detail::require_positive("WarmUp: then", *constant);
  }
}

}  // namespace switchback
