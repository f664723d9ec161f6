#pragma once

#include "least_squares/qr.hpp"

namespace switchback::detail {

/// The p that makes |A p + b| least among those no longer than about `radius`, from the triangular
/// factor of [A b] and its `shortest_best_step`.
Vector step_within(const Matrix& factor, const Vector& undamped, double radius);

}  // namespace switchback::detail
