#include "check/witness/directions.hpp"

#include <algorithm>
#include <cmath>

namespace switchback::check {

namespace {

/// Of the steepest slope in a band to the gentlest. The last band takes all that is left.
constexpr double band_ratio = 16;
constexpr std::size_t most_bands = 8;

double typical_size(std::span<const double> x) {
  std::vector<double> sizes;
  for (const double element : x) {
    if (element != 0 && std::isfinite(element)) {
      sizes.push_back(std::abs(element));
    }
  }
  if (sizes.empty()) {
    return 0;
  }
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::nth_element(sizes.begin(), middle, sizes.end());
  return *middle;
}

}  // namespace

Directions::Directions(std::span<const double> x, std::span<const double> gradient, Course course)
    : x_(x), gradient_(gradient), course_(course), position_(typical_size(x)) {
  for (double bound = HUGE_VAL; ceilings_.size() < most_bands;) {
    double ceiling = -1;
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (const double slope = steepness(i); slope < bound) {
        ceiling = std::max(ceiling, slope);
      }
    }
    if (ceiling < 0) {
      break;
    }
    ceilings_.push_back(ceiling);
    bound = ceiling / band_ratio;
  }
}

/// No draw is near zero, so every element that moves counts.
std::vector<double> Directions::draw(std::size_t index, std::mt19937& random) const {
  std::vector<double> direction(x_.size());
  for (std::size_t i = 0; i < direction.size(); ++i) {
    if (const double factor = index == 0 ? 1 : weight(index - 1, i); factor > 0) {
      const double uniform = std::ldexp(static_cast<double>(random()), -32) - 0.5;
      const double inward = x_[i] > 0 ? -1 : 1;
      direction[i] = std::copysign((0.5 + std::abs(uniform)) * stretch(i) * factor,
                                   course_ == Course::inward ? inward : uniform);
    }
  }
  return direction;
}

/// Large elements move in proportion.
double Directions::stretch(std::size_t element) const {
  const double size = std::abs(x_[element]);
  if (size == 0 || !std::isfinite(size)) {
    return 1;
  }
  return course_ == Course::inward ? size / position_ : std::max(size / position_, 1.0);
}

double Directions::steepness(std::size_t element) const {
  return std::abs(gradient_[element]) * stretch(element);
}

/// 0 outside the band; within it, what brings the element's slope up to the band's steepest.
double Directions::weight(std::size_t band, std::size_t element) const {
  const double slope = steepness(element);
  const double ceiling = ceilings_[band];
  const bool is_last = band + 1 == ceilings_.size();
  if (slope <= ceiling && (is_last || slope > ceilings_[band + 1])) {
    return slope > 0 ? std::min(ceiling / slope, band_ratio) : 1;
  }
  return 0;
}

}  // namespace switchback::check
