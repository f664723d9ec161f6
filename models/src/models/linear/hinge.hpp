#pragma once

#include "models/linear/problem.hpp"

namespace switchback::models {

/// From a term for each row, or for each row and class.
Tensor sum_for_each_row(const Tensor& terms);

/// The exact minimum of a problem whose loss is the hinge, proved by its duality gap.
ModelFit fit_hinge(const LinearProblem& problem);

}  // namespace switchback::models
