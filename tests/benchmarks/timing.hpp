// Repeatable inputs and the timing loop of the tensor benchmarks.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <switchback/autodiff.hpp>

namespace benchmarks {

/// Values in [-1, 1) from the SplitMix64 hash of their position, which any language can repeat.
inline xt::xarray<double> uniform(std::uint64_t stream, const switchback::Shape& shape) {
  auto values = xt::xarray<double>::from_shape(shape);
  for (std::uint64_t i = 0; i < values.size(); ++i) {
    std::uint64_t z = i + (stream << 32U);
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EB;
    values.flat(i) = static_cast<double>((z ^ (z >> 31U)) >> 11U) * 0x1p-52 - 1;
  }
  return values;
}

inline xt::xarray<std::int64_t> indices(std::uint64_t stream, std::size_t count, double bound) {
  return xt::cast<std::int64_t>((uniform(stream, {count}) + 1) / 2 * bound);
}

template <class Call>
double seconds_of(Call call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The best of at least three calls and half a second.
template <class Call>
double best_seconds(Call call) {
  double best = HUGE_VAL;
  double total = 0;
  for (int calls = 0; calls < 3 || total < 0.5; ++calls) {
    const double seconds = seconds_of(call);
    best = std::min(best, seconds);
    total += seconds;
  }
  return best;
}

}  // namespace benchmarks
