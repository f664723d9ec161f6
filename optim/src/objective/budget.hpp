#pragma once

#include <chrono>
#include <cstddef>
#include <limits>
#include <optional>
#include <switchback/optim/status.hpp>

namespace switchback::detail {

/// Thrown out of a search when a budget runs out inside it. The run catches it.
struct BudgetSpent {
  Stop stop;
};

/// The evaluations and the time that a run may take. The time counts from its construction.
class Budget {
 public:
  Budget() = default;
  Budget(std::size_t max_evaluations, double max_seconds);

  [[nodiscard]] std::optional<Stop> check(std::size_t evaluations) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t max_evaluations_ = std::numeric_limits<std::size_t>::max();
  double max_seconds_ = std::numeric_limits<double>::infinity();
  Clock::time_point start_ = Clock::now();
};

}  // namespace switchback::detail
