// Gradient descent, with and without momentum.
#include <switchback/optim/methods.hpp>

#include "directions/elementwise.hpp"
#include "kernels/vectorized.hpp"
#include "vectors.hpp"

namespace switchback {

namespace {

using detail::elementwise_method;

struct Steepest {
  template <class Use>
  static void update(const Iterate& at, double step, const Use& use) {
    const double* g = at.gradient.data();
    detail::for_each_element(at.x.size(), [=](std::size_t i) { use(i, -step * g[i]); });
  }

  static void state(Archive& archive) { archive.match("method", "gradient descent"); }
};

template <bool LooksAhead>
class Rolling {
 public:
  Rolling(std::string_view option, const Scheduled& momentum) : momentum_(option, momentum) {}

  template <class Use>
  void update(const Iterate& at, double step, const Use& use) {
    detail::prepare(velocity_, at.x.size());
    const double momentum = momentum_(at.iteration);
    const double* g = at.gradient.data();
    double* v = velocity_.data();
    detail::for_each_element(at.x.size(), [=](std::size_t i) {
      v[i] = detail::flushed(momentum * v[i] - step * g[i]);
      use(i, LooksAhead ? momentum * v[i] - step * g[i] : v[i]);
    });
  }

  void state(Archive& archive) {
    archive.match("method", LooksAhead ? "Nesterov" : "momentum");
    archive.per_element("velocity", velocity_);
  }

 private:
  detail::Fraction momentum_;
  detail::Vector velocity_;
};

Method descent(std::string_view option, const Scheduled& momentum, const Step& step) {
  return momentum.constant() == 0 ? elementwise_method(Steepest{}, step)
                                  : elementwise_method(Rolling<false>(option, momentum), step);
}

}  // namespace

GradientDescent::operator Method() const {
  return elementwise_method(Steepest{}, step);
}

Momentum::operator Method() const {
  return descent("Momentum: momentum", momentum, step);
}

SGD::operator Method() const {
  return descent("SGD: momentum", momentum, step);
}

Nesterov::operator Method() const {
  return elementwise_method(Rolling<true>("Nesterov: momentum", momentum), step);
}

}  // namespace switchback
