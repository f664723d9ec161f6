#include "least_squares/linear_model.hpp"

#include <algorithm>

#include "least_squares/damped_step.hpp"

namespace switchback::detail {

namespace {

std::vector<std::size_t> nonzero_columns(const Matrix& factor) {
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j + 1 < factor.columns(); ++j) {
    if (std::isnormal(largest(factor.column(j)))) {
      columns.push_back(j);
    }
  }
  return columns;
}

}  // namespace

LinearModel::LinearModel(Matrix factor, View scales, View x, const Landscape& landscape)
    : factor_(std::move(factor)),
      scales_(scales),
      x_(x),
      landscape_(landscape),
      free_(nonzero_columns(factor_)),
      scaled_factor_(restricted(free_, Vector(x.size()))),
      undamped_(shortest_best_step(scaled_factor_)) {}

Proposal LinearModel::propose(double radius, std::span<double> step) const {
  std::ranges::fill(step, 0);
  spread(free_, step_within(scaled_factor_, undamped_, radius), step);
  return bend_at_bounds(radius, step);
}

/// |J p + r|^2 - |r|^2, with no cancellation of the second term.
double LinearModel::predict(View step) const {
  const Vector change = times(step);
  return dot(change, change) + 2 * dot(change, factor_.column(step.size()));
}

/// Elements that pass a bound stay on it, and the others are chosen again to suit. The step still
/// points past those bounds, so that confining it lands on them exactly.
Proposal LinearModel::bend_at_bounds(double radius, std::span<double> step) const {
  Vector wanted(step.begin(), step.end());
  Vector allowed = confined(wanted);
  Proposal best{predict(allowed), length(wanted)};
  Elements free = free_;
  const auto is_stopped = [&](std::size_t j) { return allowed[j] != wanted[j]; };
  while (std::erase_if(free, is_stopped) > 0 && !free.empty()) {
    spread(free, Vector(free.size()), allowed);
    const double used = length(allowed) / radius;
    const double room = radius * std::sqrt(std::max(1 - used * used, 0.01));
    const Matrix rest = restricted(free, allowed);
    spread(free, step_within(rest, shortest_best_step(rest), room), wanted);
    allowed = confined(wanted);
    if (const double change = predict(allowed); change < best.change) {
      best = {change, std::max(best.length, length(allowed))};
      std::ranges::copy(wanted, step.begin());
    }
  }
  return best;
}

Matrix LinearModel::restricted(const Elements& free, View fixed) const {
  Vector side = times(fixed);
  add_scaled(side, 1, factor_.column(fixed.size()), side);
  const auto fill = [&](std::size_t first, Matrix& tile) {
    for (std::size_t k = 0; k < free.size(); ++k) {
      scale(1 / scales_[free[k]], factor_.column(free[k]).subspan(first), tile.column(k));
    }
    scale(1, View(side).subspan(first), tile.column(free.size()));
  };
  if (free.size() < fixed.size()) {
    return triangular_factor(side.size(), free.size() + 1, fill);
  }
  Matrix whole(factor_.rows(), factor_.columns());  // which is triangular as it is
  fill(0, whole);
  return whole;
}

Vector LinearModel::times(View step) const {
  Vector product(factor_.rows());
  for (std::size_t j = 0; j < step.size(); ++j) {
    add_scaled(product, step[j], factor_.column(j), product);
  }
  return product;
}

double LinearModel::length(View step) const {
  Vector scaled(step.size());
  std::ranges::transform(step, scales_, scaled.begin(), std::multiplies());
  return norm(scaled);
}

void LinearModel::spread(const Elements& free, View scaled, std::span<double> step) const {
  for (std::size_t k = 0; k < free.size(); ++k) {
    step[free[k]] = scaled[k] / scales_[free[k]];
  }
}

Vector LinearModel::confined(View step) const {
  Vector point(step.size());
  add_scaled(x_, 1, step, point);
  Vector allowed = point;
  landscape_.confine(allowed);
  for (std::size_t j = 0; j < step.size(); ++j) {
    allowed[j] = allowed[j] == point[j] ? step[j] : allowed[j] - x_[j];
  }
  return allowed;
}

}  // namespace switchback::detail
