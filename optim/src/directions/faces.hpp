#pragma once

#include <functional>
#include <switchback/optim/iterate.hpp>
#include <vector>

#include "vectors.hpp"

namespace switchback::detail {

/// A quadratic model g.p + p'Hp / 2 of the objective.
struct Quadratic {
  /// Writes H v.
  std::function<void(View v, std::span<double> product)> times;
  /// Writes the best move on from `p`, where the model has this `gradient`, among those that leave
  /// the `fixed` elements alone. The gradient is 0 there.
  std::function<void(View p, View gradient, const std::vector<bool>& fixed, std::span<double> move)>
      solve;
};

/// Lowers the model within the walls around `at`, as in Lin and Moré's TRON: it follows a solution
/// along the walls, fixes the elements that reach one, and solves again for the others. Merely
/// cutting a Newton step off at the walls would spoil it. Returns the model's change.
double descend_over_faces(const Iterate& at, const Quadratic& model, std::span<double> p);

}  // namespace switchback::detail
