// The library's methods. Each is a direction's options together with a step rule.
//
// Over `mean_over`, a `stochastic` method takes BatchOptions unless it is told otherwise. In the
// formulas g is the gradient, products are elementwise, and all averages start at 0.
#pragma once

#include <optional>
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
  Scheduled momentum = 0.9;

  operator Method() const;
};

/// Momentum's update on one mini-batch after another.
struct SGD {
  static constexpr bool stochastic = true;

  Step step = 0.01;
  Scheduled momentum = 0;

  operator Method() const;
};

/// v <- momentum v - step g;  x <- x + momentum v - step g
///
/// Here x is Nesterov's look-ahead point, so that each step takes one gradient.
struct Nesterov {
  static constexpr bool stochastic = true;

  Step step = 0.01;
  Scheduled momentum = 0.9;

  operator Method() const;
};

/// v <- v + g^2;  x <- x - step g / (sqrt(v) + epsilon)
struct AdaGrad {
  static constexpr bool stochastic = true;

  Step step = 0.1;
  double epsilon = 1e-10;

  operator Method() const;
};

/// v <- decay v + (1 - decay) g^2;  x <- x - step g / (sqrt(v) + epsilon)
struct RMSProp {
  static constexpr bool stochastic = true;

  Step step = 0.001;
  double decay = 0.99;
  double epsilon = 1e-8;

  operator Method() const;
};

/// With RMSProp's v:  d = g sqrt(u + epsilon) / sqrt(v + epsilon);
/// u <- decay u + (1 - decay) d^2;  x <- x - step d
struct AdaDelta {
  static constexpr bool stochastic = true;

  Step step = 1.0;
  double decay = 0.9;
  double epsilon = 1e-6;

  operator Method() const;
};

/// m <- beta1 m + (1 - beta1) g;  v <- beta2 v + (1 - beta2) g^2;  and at step t = 1, 2, ...
/// x <- x - step (m / (1 - beta1^t)) / (sqrt(v / (1 - beta2^t)) + epsilon)
struct Adam {
  static constexpr bool stochastic = true;

  Step step = 0.001;
  Scheduled beta1 = 0.9;  ///< under a schedule, beta1^t is the product of its values
  double beta2 = 0.999;
  double epsilon = 1e-8;

  operator Method() const;
};

/// Adam, and x <- x - step weight_decay x. It does not minimize the objective, so a run ends on its
/// budget.
struct AdamW {
  static constexpr bool stochastic = true;

  Step step = 0.001;
  Scheduled beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
  double weight_decay = 0.01;

  operator Method() const;
};

/// Adam with the largest v so far in place of v.
struct AMSGrad {
  static constexpr bool stochastic = true;

  Step step = 0.001;
  Scheduled beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;

  operator Method() const;
};

/// p <- max(0, g.y / |previous g|^2) p - g, where y is the change of g: Polak and Ribière's rule.
struct ConjugateGradient {
  Step step = Wolfe{.c2 = 0.1};

  operator Method() const;
};

/// x <- shrink(y - step g(y)), where shrink applies the options' L1 penalty and bounds. With
/// acceleration, y lies ahead of x along the last step (FISTA); without, it is x.
struct ProximalGradient {
  std::optional<double> step{};  ///< found by backtracking if it is not given
  bool accelerated = true;

  operator Method() const;
};

/// Newton's direction, for a Hessian estimated from all the steps so far. It stores a matrix.
struct BFGS {
  Step step = Wolfe{};

  operator Method() const;
};

/// Limited-memory BFGS: Newton's direction, for a Hessian estimated from the last `memory` steps.
struct LBFGS {
  Step step = Wolfe{};
  std::size_t memory = 10;

  operator Method() const;
};

/// Solves H p = -g. Where H is not positive definite, its eigenvalues count by their size.
struct Newton {
  Step step = Wolfe{};

  operator Method() const;
};

/// Newton's step within a trust region, by conjugate gradients on products of H with vectors.
struct NewtonCG {
  std::optional<double> radius{};  ///< at first; if it is not given, |x| or 1, whichever is more

  operator Method() const;
};

}  // namespace switchback
