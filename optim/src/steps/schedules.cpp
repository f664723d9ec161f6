#include <fmt/format.h>

#include <cmath>
#include <switchback/optim/step_rules.hpp>

#include "require.hpp"

namespace switchback {

Step::Step(double constant) : schedule_([constant](std::size_t /*t*/) { return constant; }) {
  detail::require_positive("step", constant);
}

double Step::scheduled(std::size_t t) {
  const double step = schedule_(t);
  if (step < 0 || !std::isfinite(step)) {
    detail::require_not_negative(fmt::format("the schedule's step at t = {}", t), step);
  }
  return step;
}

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

}  // namespace switchback
