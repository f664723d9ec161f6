#include "objective/budget.hpp"

#include <fmt/format.h>

#include <cmath>

#include "require.hpp"

namespace switchback::detail {

Budget::Budget(std::size_t max_evaluations, double max_seconds)
    : max_evaluations_(max_evaluations), max_seconds_(max_seconds) {
  require(max_evaluations > 0, "max_evaluations", 0, "at least 1");
  require(max_seconds > 0, "max_seconds", max_seconds, "positive");
}

std::optional<Stop> Budget::check(std::size_t evaluations) const {
  if (evaluations >= max_evaluations_) {
    return Stop{Status::budget_spent,
                fmt::format("max_evaluations, {}, came before convergence", max_evaluations_)};
  }
  if (std::isfinite(max_seconds_) &&
      std::chrono::duration<double>(Clock::now() - start_).count() >= max_seconds_) {
    return Stop{Status::budget_spent,
                fmt::format("max_seconds, {}, came before convergence", max_seconds_)};
  }
  return std::nullopt;
}

}  // namespace switchback::detail
