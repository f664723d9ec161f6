#include <fmt/format.h>

#include <cmath>
#include <switchback/optim/step.hpp>

#include "require.hpp"

namespace switchback {

Step::Step(double constant) : Step(Scheduled(constant)) {}

Step::Step(Scheduled schedule) : schedule_(std::move(schedule)) {
  detail::require_positive("step", schedule_.constant().value_or(1));
}

Step::Step(const Step& other) = default;
Step::Step(Step&& other) noexcept = default;
Step& Step::operator=(const Step& other) = default;
Step& Step::operator=(Step&& other) noexcept = default;
Step::~Step() = default;

double Step::scheduled(std::size_t t) const {
  const double step = schedule_(t);
  if (step < 0 || !std::isfinite(step)) {
    detail::require_not_negative(fmt::format("the schedule's step at t = {}", t), step);
  }
  return step;
}

void Step::state(Archive& archive) {
  archive.match("step rule", searches() ? "a line search" : "a number or a schedule");
  if (search_) {
    (*search_)->state(archive);
  }
}

}  // namespace switchback
