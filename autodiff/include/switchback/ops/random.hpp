#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <switchback/tape/tensor.hpp>

namespace switchback {

/// Seeded random numbers. A seed gives the same stream with every standard library, which the
/// standard promises of its engines but not of its distributions or of std::shuffle.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Uniform on [0, 1).
  double uniform();
  Tensor uniform(Shape shape, DType dtype = DType::float64);

  /// Normal, with mean 0 and variance 1.
  Tensor normal(Shape shape, DType dtype = DType::float64);

  /// One of 0, 1, ..., n - 1, each as likely as the others.
  std::uint64_t below(std::uint64_t n);

  /// Puts `items` in a random order, each order as likely as the others.
  template <std::ranges::random_access_range Range>
  void shuffle(Range&& items) {
    const auto first = std::ranges::begin(items);
    for (auto left = std::ranges::distance(items); left > 1; --left) {
      const auto chosen = static_cast<decltype(left)>(below(static_cast<std::uint64_t>(left)));
      std::ranges::iter_swap(first + (left - 1), first + chosen);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace switchback
