#include "objective/hessian.hpp"

#include <algorithm>
#include <switchback/check/plain_array.hpp>

namespace switchback::detail {

Hessian::Hessian(const Problem& problem, Objective& objective, const Sample& at)
    : problem_(problem), objective_(objective), at_(at), layout_(problem.start.values()) {}

void Hessian::times(View v, std::span<double> product) {
  objective_.require_budget();
  if (objective_.walls().exist()) {
    free_.assign(v.begin(), v.end());
    zero_held(free_);
    v = free_;
  }
  if (is_recorded()) {
    tape_product(v, product);
  } else {
    difference_product(v, product);
  }
  zero_held(product);
}

void Hessian::matrix(std::span<double> hessian) {
  const std::size_t size = at_.x.size();
  const auto row = [&](std::size_t i) { return hessian.subspan(i * size, size); };
  if (!is_recorded()) {
    Vector unit(size);
    for (std::size_t i = 0; i < size; ++i) {
      unit[i] = 1;
      times(unit, row(i));
      unit[i] = 0;
    }
    return;
  }
  read_elements(detail::hessian(recorded(), layout_.split(at_.x), {size}), hessian);
  scale(objective_.sign(), hessian, hessian);
  for (std::size_t i = 0; i < size; ++i) {
    row(i)[i] += objective_.l2().empty() ? 0 : objective_.l2()[i];
    zero_held(row(i));
    if (objective_.walls().holds(at_, i)) {
      std::ranges::fill(row(i), 0);
    }
  }
}

BlockFunction Hessian::recorded() {
  return
      [this](Blocks blocks) { return problem_.recorded(std::move(blocks), objective_.all_rows()); };
}

void Hessian::tape_product(View v, std::span<double> product) {
  const auto multiply = problem_.is_of_scalars ? hvp_of_scalars : hvp;
  // A float32 block could not hold a vector of any size.
  const double unit = normalizer(largest(v));
  scale(unit, v, product);
  layout_.flatten(multiply(recorded(), layout_.split(at_.x), layout_.split(product)), product);
  scale(objective_.sign() / unit, product, product);
  const View l2 = objective_.l2();
  for (std::size_t i = 0; i < l2.size(); ++i) {
    product[i] += l2[i] * v[i];
  }
}

/// No element moves by more than the square root of its rounding, relative to its size. One near 0
/// takes a size from the largest.
void Hessian::difference_product(View v, std::span<double> product) {
  const double size = largest(at_.x);
  const double least_size = size > 0 ? 1e-3 * std::min(size, 1.0) : 1;
  double reach = 0;
  for (std::size_t i = 0; i < v.size(); ++i) {
    reach = std::max(reach, std::abs(v[i]) / std::max(std::abs(at_.x[i]), least_size));
  }
  std::ranges::fill(product, 0);
  const double length = std::sqrt(objective_.epsilon()) / reach;
  if (reach == 0 || add_difference(v, length, product) || add_difference(v, -length, product)) {
    return;
  }
  // Bounds block both ways, so each element goes the way that is open to it.
  Vector forward(v.begin(), v.end());
  for (std::size_t i = 0; objective_.walls().exist() && i < v.size(); ++i) {
    const auto [low, high] = objective_.walls().bounds(i);
    const double moved = at_.x[i] + length * v[i];
    forward[i] = low <= moved && moved <= high ? v[i] : 0;
  }
  add_difference(forward, length, product);
  add_scaled(v, -1, forward, forward);
  add_difference(forward, -length, product);
}

bool Hessian::add_difference(View v, double length, std::span<double> product) {
  if (!probe_) {
    probe_.emplace(at_.x);
  }
  add_scaled(at_.x, length, v, probe_->x);
  for (std::size_t i = 0; objective_.walls().exist() && i < v.size(); ++i) {
    const auto [low, high] = objective_.walls().bounds(i);
    if (probe_->x[i] < low || probe_->x[i] > high) {
      return false;
    }
  }
  objective_.evaluate(*probe_);
  if (!probe_->finite()) {
    return false;
  }
  for (std::size_t i = 0; i < v.size(); ++i) {
    product[i] += (probe_->gradient[i] - at_.gradient[i]) / length;
  }
  return true;
}

void Hessian::zero_held(std::span<double> vector) const {
  for (std::size_t i = 0; objective_.walls().exist() && i < vector.size(); ++i) {
    vector[i] = objective_.walls().holds(at_, i) ? 0 : vector[i];
  }
}

}  // namespace switchback::detail
