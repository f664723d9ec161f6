// Whether a minimum of |e| is a root.
#pragma once

#include <cstdint>

#include "least_squares/residual_function.hpp"
#include "objective/budget.hpp"

namespace switchback::detail {

/// How the run ended. At a dead end, an equation may be 0 only because it has underflowed.
enum class Footing : std::uint8_t { minimum, dead_end };

/// Looks for a point close to `minimum` where each equation is 0 to within its own rounding. Both
/// points are in the caller's coordinates. It counts its calls in `evaluations`, and throws
/// BudgetSpent in place of going over the `budget`.
std::optional<Vector> root_near(const ResidualProblem& problem, View minimum, Footing footing,
                                const Options& options, const Budget& budget,
                                std::size_t& evaluations);

/// The problem from another start, at or very near x.
ResidualProblem restarted_at(ResidualProblem problem, View x);

}  // namespace switchback::detail
