// The step p(d) that minimizes |A p + b|^2 + d |p|^2 shortens as the damping d grows, and 1 /
// |p(d)| is nearly linear. So Newton's method finds the d for a given length in a few tries: Moré,
// Lecture Notes in Mathematics 630, 1978.
#include "least_squares/damped_step.hpp"

#include <algorithm>

namespace switchback::detail {

namespace {

/// How far the length may be from the radius, as a share of it.
constexpr double leeway = 0.1;

constexpr int most_tries = 40;

/// -A'b
Vector steepest_descent(const Matrix& factor) {
  Vector way(factor.columns() - 1);
  for (std::size_t j = 0; j < way.size(); ++j) {
    way[j] = -dot(factor.column(j), factor.column(way.size()));
  }
  return way;
}

double newton_correction(const Matrix& damped, Vector step, double radius) {
  const double length = norm(step);
  scale(1 / length, step, step);
  solve_transposed(damped, step);
  const double bend = norm(step);
  return (length - radius) / radius / bend / bend;
}

}  // namespace

Vector step_within(const Matrix& factor, const Vector& undamped, double radius) {
  if (norm(undamped) <= (1 + leeway) * radius) {
    return undamped;
  }
  Vector step = steepest_descent(factor);
  double low = 0;
  double high = norm(step) / radius;
  // So much damping leaves nothing of A'A, and the factorization would round b away.
  if (high > 1e8 * dot(factor.elements().first(step.size() * factor.rows()), factor.elements())) {
    scale(1 / high, step, step);
    return step;
  }
  double damping = high / 1000;
  for (int tries = 0; tries < most_tries && damping > 0; ++tries) {
    const Matrix damped = damped_factor(factor, damping);
    step = best_step(damped);
    const double length = norm(step);
    if (std::abs(length - radius) <= leeway * radius) {
      return step;
    }
    (length < radius ? high : low) = damping;
    damping += newton_correction(damped, step, radius);
    const bool is_inside = damping > low && damping < high;
    if (!is_inside) {
      damping = low > 0 ? std::sqrt(low) * std::sqrt(high) : high / 1000;
    }
  }
  scale(std::min(radius / norm(step), 1.0), step, step);
  return step;
}

}  // namespace switchback::detail
