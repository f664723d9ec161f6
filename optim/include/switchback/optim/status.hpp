#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <switchback/format.hpp>

namespace switchback {

/// Why a run ended.
enum class Status : std::uint8_t {
  converged,         ///< a test of optimality passed
  budget_spent,      ///< the iterations, epochs, evaluations or time ran out
  stalled,           ///< no step makes progress, and the point is not shown to be a minimum
  diverged,          ///< the run grew without bound, or met NaN or infinity
  non_finite_start,  ///< the start, its value or its gradient is not finite
  wrong_gradient,    ///< a hand-written gradient failed its check
  no_root,           ///< `solve` reached a minimum of |e| at which e is not 0
  stopped,           ///< by a callback, or by a rule that was asked for
};

/// The name as it is spelled in code.
std::string_view to_string(Status status);

template <>
inline constexpr bool prints_as_text<Status> = true;

/// A decision to end a run.
struct Stop {
  Status status = Status::stopped;
  std::string reason{};
};

}  // namespace switchback
