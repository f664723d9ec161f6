// The library's methods. Each is a direction's options together with a step rule.
#pragma once

#include <switchback/optim/method.hpp>

namespace switchback {

/// x <- x - step g
struct GradientDescent {
  Step step = GoldsteinArmijo{};

  operator Method() const;
};

/// v <- momentum v - step g;  x <- x + v
///
/// Under a line search the direction is p <- momentum p - g, which is the same for equal steps.
struct Momentum {
  Step step = 0.01;
  double momentum = 0.9;

  operator Method() const;
};

/// Momentum's update on one mini-batch after another.
struct SGD {
  /// Over `mean_over`, such a method takes BatchOptions unless it is told otherwise.
  static constexpr bool stochastic = true;

  Step step = 0.01;
  double momentum = 0;

  operator Method() const;
};

/// Limited-memory BFGS: Newton's direction, for a Hessian estimated from the last `memory` steps.
struct LBFGS {
  Step step = Wolfe{};
  std::size_t memory = 10;

  operator Method() const;
};

}  // namespace switchback
