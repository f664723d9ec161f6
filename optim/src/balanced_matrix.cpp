#include "balanced_matrix.hpp"

#include <algorithm>
#include <cmath>

namespace switchback::detail {

/// Ruiz's iteration, which halves the exponent of the imbalance in each round.
Vector balancing_units(View matrix, std::size_t size) {
  constexpr int most_rounds = 12;
  Vector units(size, 1);
  Vector peaks(size);
  const auto is_balanced = [](double peak) { return peak == 0 || (peak > 0.5 && peak < 2); };
  for (int round = 0; round < most_rounds; ++round) {
    for (std::size_t i = 0; i < size; ++i) {
      double peak = 0;
      for (std::size_t j = 0; j < size; ++j) {
        peak = larger(peak, std::abs(matrix[i * size + j]) * units[j]);
      }
      peaks[i] = peak * units[i];
    }
    if (std::ranges::all_of(peaks, is_balanced)) {
      break;
    }
    for (std::size_t i = 0; i < size; ++i) {
      units[i] /= peaks[i] > 0 ? std::sqrt(peaks[i]) : 1;
    }
  }
  double flattest = 0;
  for (std::size_t i = 0; i < size; ++i) {
    flattest = larger(flattest, peaks[i] > 0 ? units[i] : 0);
  }
  for (std::size_t i = 0; i < size; ++i) {
    units[i] = peaks[i] > 0 || flattest == 0 ? units[i] : flattest;
  }
  return units;
}

Tensor balanced(View matrix, View units) {
  const std::size_t size = units.size();
  return Tensor::generate<double>({size, size}, [&](std::span<double> entries) {
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const double mean = matrix[i * size + j] / 2 + matrix[j * size + i] / 2;
        entries[i * size + j] = units[i] * mean * units[j];
        entries[j * size + i] = entries[i * size + j];
      }
    }
  });
}

}  // namespace switchback::detail
