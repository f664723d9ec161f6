#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

namespace switchback::check {

/// How the elements of a direction move.
enum class Course : std::uint8_t {
  free,    ///< either way, and at least as far as a typical element
  inward,  ///< toward zero in proportion, or up from zero: most domains allow that
};

/// Random directions through a large block. The first moves every element. Each of the others moves
/// one band of elements, whose claimed slopes are of like size, so that all of them count equally.
class Directions {
 public:
  Directions(std::span<const double> x, std::span<const double> gradient,
             Course course = Course::free);

  [[nodiscard]] Course course() const { return course_; }
  [[nodiscard]] std::size_t size() const { return 1 + ceilings_.size(); }
  /// The median size of the elements that are not zero, or 0.
  [[nodiscard]] double position() const { return position_; }
  [[nodiscard]] std::vector<double> draw(std::size_t index, std::mt19937& random) const;

 private:
  [[nodiscard]] double stretch(std::size_t element) const;
  [[nodiscard]] double steepness(std::size_t element) const;
  [[nodiscard]] double weight(std::size_t band, std::size_t element) const;

  std::span<const double> x_;
  std::span<const double> gradient_;
  Course course_;
  double position_;
  std::vector<double> ceilings_;  ///< the greatest steepness in each band, falling
};

}  // namespace switchback::check
