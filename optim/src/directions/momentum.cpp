// Gradient descent, with and without momentum.
#include <switchback/optim/methods.hpp>

#include "require.hpp"
#include "vectors.hpp"

namespace switchback {

namespace {

struct Steepest {
  static void direction(const Iterate& at, std::span<double> p) {
    detail::scale(-1, at.gradient, p);
  }

  static void advance(const Iterate& at, double step, std::span<double> next) {
    detail::add_scaled(at.x, -step, at.gradient, next);
  }
};

class HeavyBall {
 public:
  explicit HeavyBall(double momentum) : momentum_(momentum) {}

  void direction(const Iterate& at, std::span<double> p) {
    roll(at, 1, [&](std::size_t i, double velocity) { p[i] = velocity; });
  }

  void advance(const Iterate& at, double step, std::span<double> next) {
    roll(at, step, [&](std::size_t i, double velocity) { next[i] = at.x[i] + velocity; });
  }

 private:
  /// v <- momentum v - step g
  template <class Use>
  void roll(const Iterate& at, double step, const Use& use) {
    velocity_.resize(at.x.size());
    const std::span<double> velocity = velocity_;
    const double momentum = momentum_;
    for (std::size_t i = 0; i < velocity.size(); ++i) {
      velocity[i] = momentum * velocity[i] - step * at.gradient[i];
      use(i, velocity[i]);
    }
  }

  double momentum_;
  detail::Vector velocity_;
};

Method descent(std::string_view option, double momentum, const Step& step) {
  detail::require_fraction(option, momentum);
  return momentum == 0 ? Method{Steepest{}, step} : Method{HeavyBall(momentum), step};
}

}  // namespace

GradientDescent::operator Method() const {
  return {Steepest{}, step};
}

Momentum::operator Method() const {
  return descent("Momentum: momentum", momentum, step);
}

SGD::operator Method() const {
  return descent("SGD: momentum", momentum, step);
}

}  // namespace switchback
