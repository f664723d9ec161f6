// What the studies make their conditions from.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <switchback/check/report.hpp>

namespace study {

/// A number in [-1, 1] that looks random but depends only on x.
inline double jitter(double x) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &x, sizeof x);
  for (int round = 0; round < 3; ++round) {
    bits = (bits ^ (bits >> 31)) * 0x9E3779B97F4A7C15;
  }
  return std::ldexp(static_cast<double>(bits), -63) - 1;
}

inline double in_float(double x) {
  return static_cast<float>(x);
}

inline double between(double low, double high, double level) {
  return low * std::pow(high / low, level);
}

struct Tally {
  int cases = 0;
  int passed = 0;
  int failed = 0;

  [[nodiscard]] double percent(int count) const { return 100.0 * count / cases; }

  void add(switchback::Verdict verdict) {
    ++cases;
    passed += static_cast<int>(verdict == switchback::Verdict::pass);
    failed += static_cast<int>(verdict == switchback::Verdict::fail);
  }
};

}  // namespace study
