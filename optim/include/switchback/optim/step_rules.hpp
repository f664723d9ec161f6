// The library's line searches.
#pragma once

#include <switchback/optim/step.hpp>

namespace switchback {

/// Multiplies the step by `shrink` until the decrease is at least c1 times -step (g.p): Armijo's
/// rule. Without an `initial` step it starts from 1, or from twice the step that seems likely.
struct Backtracking {
  double c1 = 1e-4;
  double shrink = 0.5;
  std::optional<double> initial{};

  std::optional<double> search(Line& line) const;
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

/// Hager and Zhang's conditions. The slope must have risen to c2 (g.p); and the decrease must be at
/// least c1 times -step (g.p), or else the slope at most (2 c1 - 1) (g.p), with the value no more
/// than `noise` |f| higher. 0 < c1 < 1/2, and c1 < c2 < 1.
struct ApproximateWolfe {
  double c1 = 0.1;
  double c2 = 0.9;
  double noise = 1e-6;

  std::optional<double> search(Line& line) const;
  void validate() const;
};

/// For gradient descent: the step s.s / s.y, from the last step s and its change of gradient y. It
/// is halved until the value is below the highest of the last `memory`, so the value may rise.
struct BarzilaiBorwein {
  std::size_t memory = 10;

  operator Step() const;
};

/// Finds a minimum along the line: steps a < b < c with h(b) no higher than h(a) and h(c), whose
/// longer side is halved until c - a <= tolerance b.
struct Bracketing {
  double tolerance = 1e-6;

  std::optional<double> search(Line& line) const;
  void validate() const;
};

extern template Step::Step(Backtracking);
extern template Step::Step(GoldsteinArmijo);
extern template Step::Step(Wolfe);
extern template Step::Step(ApproximateWolfe);
extern template Step::Step(Bracketing);

}  // namespace switchback
