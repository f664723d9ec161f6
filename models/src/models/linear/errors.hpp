// Fits of linear scores that come with standard errors, unless they are penalized.
#pragma once

#include "models/linear/problem.hpp"

namespace switchback::models {

/// For half the squared error.
ModelFit fit_squares(const LinearProblem& problem);

/// For a loss that is minus a log probability, and convex in the scores.
ModelFit fit_likelihood(const LinearProblem& problem);

}  // namespace switchback::models
