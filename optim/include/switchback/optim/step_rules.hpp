// The library's schedules and line searches.
#pragma once

#include <switchback/optim/step.hpp>

namespace switchback {

/// initial / sqrt(t + 1)
struct InverseSqrt {
  double initial = 1;

  double operator()(std::size_t t) const;
  void validate() const;
};

/// initial / (t + 1)
struct InverseTime {
  double initial = 1;

  double operator()(std::size_t t) const;
  void validate() const;
};

/// Finds a step whose decrease lies between c1 and c2 times -step (g.p), with 0 < c1 < c2 < 1.
struct GoldsteinArmijo {
  double c1 = 0.25;
  double c2 = 0.75;

  std::optional<double> search(Line& line) const;
  void validate() const;
};

/// Finds a step whose decrease is at least c1 times -step (g.p), and where the slope's size is at
/// most c2 times |g.p|, with 0 < c1 < c2 < 1: the strong Wolfe conditions.
struct Wolfe {
  double c1 = 1e-4;
  double c2 = 0.9;

  std::optional<double> search(Line& line) const;
  void validate() const;
};

/// Finds a minimum along the line: steps a < b < c with h(b) no higher than h(a) and h(c), whose
/// longer side is halved until c - a <= tolerance b.
struct Bracketing {
  double tolerance = 1e-6;

  std::optional<double> search(Line& line) const;
  void validate() const;
};

}  // namespace switchback
