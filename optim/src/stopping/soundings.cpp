// The Rayleigh-Ritz method: with orthonormal offsets Q and their changes of gradient Y = HQ, the
// lowest eigenvector of Q'Y gives the direction of least curvature within the span of Q.
#include "stopping/soundings.hpp"

#include <algorithm>
#include <switchback/ops/linalg.hpp>

namespace switchback::detail {

namespace {

/// An offset with a smaller share outside the span of the others would only magnify noise.
constexpr double least_novelty = 1e-2;

/// Bounds the memory, and the time to orthogonalize.
constexpr std::size_t most_elements = 1'000'000;

struct Basis {
  void add(Vector offset, Vector change) {
    const double length = norm(offset);
    for (std::size_t k = 0; k < offsets.size(); ++k) {
      const double share = dot(offsets[k], offset);
      add_scaled(offset, -share, offsets[k], offset);
      add_scaled(change, -share, changes[k], change);
    }
    const double left = norm(offset);
    if (left > least_novelty * length && std::isnormal(left)) {
      scale(1 / left, offset, offset);
      scale(1 / left, change, change);
      offsets.push_back(std::move(offset));
      changes.push_back(std::move(change));
    }
  }

  /// The shares of the offsets in the direction of least curvature.
  [[nodiscard]] Vector lowest_blend() const {
    const std::size_t count = offsets.size();
    Vector curvature(count * count);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const double mean = dot(offsets[i], changes[j]) / 2 + dot(offsets[j], changes[i]) / 2;
        curvature[i * count + j] = mean;
        curvature[j * count + i] = mean;
      }
    }
    Vector blend(count, 1);
    if (count > 1 && std::isnormal(largest(curvature))) {
      const Tensor vectors = eigh(Tensor::borrow(curvature, {count, count})).vectors;
      for (std::size_t i = 0; i < count; ++i) {
        blend[i] = vectors.elements<double>()[i * count];
      }
    }
    return blend;
  }

  std::vector<Vector> offsets;
  std::vector<Vector> changes;
};

}  // namespace

Soundings::Soundings(const Sample& centre)
    : centre_(centre),
      capacity_(std::clamp<std::size_t>(most_elements / (centre.x.size() + 1), 1, 32)) {}

void Soundings::add(const Sample& probe) {
  Vector offset(probe.x.size());
  add_scaled(probe.x, -1, centre_.x, offset);
  const double predicted = (dot(centre_.gradient, offset) + dot(probe.gradient, offset)) / 2;
  largest_surprise_ = larger(std::abs(probe.value - centre_.value - predicted), largest_surprise_);
  if (offsets_.size() < capacity_) {
    offsets_.push_back(std::move(offset));
    changes_.push_back(probe.gradient);
    add_scaled(probe.gradient, -1, centre_.gradient, changes_.back());
  }
}

Vector Soundings::flattest_direction(View weights) const {
  Basis basis;
  for (std::size_t k = 0; k < offsets_.size() && basis.offsets.size() < weights.size(); ++k) {
    Vector offset = offsets_[k];
    Vector change = changes_[k];
    for (std::size_t i = 0; i < weights.size(); ++i) {
      offset[i] = weights[i] > 0 ? offset[i] / weights[i] : 0;
      change[i] *= weights[i];
    }
    basis.add(std::move(offset), std::move(change));
  }
  if (basis.offsets.empty()) {
    return {};
  }
  const Vector blend = basis.lowest_blend();
  Vector direction(weights.size());
  for (std::size_t k = 0; k < blend.size(); ++k) {
    add_scaled(direction, blend[k], basis.offsets[k], direction);
  }
  std::ranges::transform(direction, weights, direction.begin(), std::multiplies());
  return direction;
}

double Soundings::value_noise(double epsilon) const {
  return std::max(largest_surprise_, epsilon * std::abs(centre_.value));
}

}  // namespace switchback::detail
