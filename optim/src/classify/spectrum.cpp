#include "classify/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/linalg.hpp>
#include <switchback/ops/matmul.hpp>
#include <switchback/ops/reduction.hpp>

#include "balanced_matrix.hpp"

namespace switchback::detail {

Spectrum::Spectrum(View matrix, std::size_t size, double precision)
    : units_(balancing_units(matrix, size)) {
  auto [values, vectors] = eigh(balanced(matrix, units_));
  vectors_ = std::move(vectors);
  values_.assign(values.elements<double>().begin(), values.elements<double>().end());
  floor_ = precision * largest(values_);
  for (double& value : values_) {
    value = std::abs(value) > floor_ ? value : 0;
  }
}

/// Newton's method is sure to converge if its step changes the Hessian by less than half.
void Spectrum::compare_with(View nearby) {
  constexpr double most_change = 0.25;
  const Tensor along = sum(vectors_ * matmul(balanced(nearby, units_), vectors_), 0);
  const View others = along.elements<double>();
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const bool is_firm = std::abs(others[i] - values_[i]) <= most_change * std::abs(values_[i]);
    values_[i] = is_firm ? values_[i] : 0;
  }
}

std::size_t Spectrum::positive() const {
  return static_cast<std::size_t>(std::ranges::count_if(values_, [](double v) { return v > 0; }));
}

std::size_t Spectrum::negative() const {
  return static_cast<std::size_t>(std::ranges::count_if(values_, [](double v) { return v < 0; }));
}

Definiteness Spectrum::definiteness() const {
  if (positive() > 0 && negative() > 0) {
    return Definiteness::indefinite;
  }
  if (positive() > 0) {
    return zero() == 0 ? Definiteness::positive_definite : Definiteness::positive_semidefinite;
  }
  if (negative() > 0) {
    return zero() == 0 ? Definiteness::negative_definite : Definiteness::negative_semidefinite;
  }
  return Definiteness::zero;
}

Vector Spectrum::newton_step(View gradient) const {
  const Shape shape{units_.size()};
  const Tensor d = Tensor::borrow(units_, shape);
  const Tensor slopes = matmul(d * Tensor::borrow(gradient, shape), vectors_);
  Vector along(slopes.elements<double>().begin(), slopes.elements<double>().end());
  // Rounding leaks a little of the other directions' slopes into a flat one.
  const double leak = std::sqrt(floor_ / std::max(largest(values_), 1.0)) * largest(along);
  for (std::size_t i = 0; i < along.size(); ++i) {
    const bool is_level = along[i] == 0 || (values_[i] == 0 && std::abs(along[i]) <= leak);
    along[i] = is_level ? 0 : -along[i] / (values_[i] == 0 ? floor_ : values_[i]);
  }
  const Tensor step = d * matmul(vectors_, Tensor::borrow(along, shape));
  return {step.elements<double>().begin(), step.elements<double>().end()};
}

}  // namespace switchback::detail
