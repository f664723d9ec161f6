// Quadratics whose minimum under bounds and an L1 penalty is chosen first.
#pragma once

#include <cmath>
#include <numeric>
#include <switchback/ops/random.hpp>
#include <switchback/optim/minimize.hpp>
#include <vector>

namespace planted {

namespace sb = switchback;
using Vector = std::vector<double>;

/// |A (x - best)|^2 / 2 + tilt.(x - best), where the tilt meets the conditions of optimality.
struct Quadratic {
  Quadratic(std::size_t size, double condition, std::uint64_t seed)
      : best(size), tilt(size), random(seed) {
    for (std::size_t row = 0; row < 2 * size; ++row) {
      const double weight = std::pow(condition, random.uniform() * random.uniform() - 1);
      rows.emplace_back(size);
      std::ranges::generate(rows.back(), [&] { return weight * (random.uniform() - 0.5); });
    }
    std::ranges::generate(best, [&] { return 1.8 * random.uniform() - 0.9; });
  }

  /// Puts a third of the elements on each of the bounds -1 and 1, pressed by at least
  /// `least_force`.
  void press_on_bounds(double least_force) {
    for (std::size_t i = 0; i < best.size(); ++i) {
      if (const std::uint64_t side = random.below(3); side > 0) {
        best[i] = side == 1 ? -1 : 1;
        tilt[i] = -best[i] * least_force * (1 + 9 * random.uniform());
      }
    }
  }

  /// Puts two thirds of the elements at 0.
  void make_sparse(double l1) {
    for (std::size_t i = 0; i < best.size(); ++i) {
      best[i] = random.below(3) > 0 ? 0 : best[i];
      tilt[i] = best[i] == 0 ? l1 * (1.8 * random.uniform() - 0.9) : -std::copysign(l1, best[i]);
    }
  }

  double operator()(const Vector& x, Vector& gradient) const {
    Vector offset(x.size());
    std::ranges::transform(x, best, offset.begin(), std::minus());
    gradient = tilt;
    double value = std::inner_product(tilt.begin(), tilt.end(), offset.begin(), 0.0);
    for (const Vector& row : rows) {
      const double residual = std::inner_product(row.begin(), row.end(), offset.begin(), 0.0);
      value += residual * residual / 2;
      for (std::size_t i = 0; i < x.size(); ++i) {
        gradient[i] += residual * row[i];
      }
    }
    return value;
  }

  std::vector<Vector> rows;
  Vector best;
  Vector tilt;
  sb::Random random;
};

}  // namespace planted
