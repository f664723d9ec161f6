// One objective, three methods: each result says how far it got and why it stopped.
#include <switchback/switchback.hpp>

namespace sb = switchback;

int main() {
  const auto valley = [](const sb::Tensor& x) {
    return square(1 - x[0]) + 100 * square(x[1] - square(x[0]));
  };
  const xt::xarray<double> start{-1.2, 1};

  fmt::print("Gradient descent\n{}\n\n", sb::minimize(valley, start, sb::GradientDescent{}));
  fmt::print("Momentum\n{}\n\n", sb::minimize(valley, start, sb::Momentum{.step = 1e-3}));
  fmt::print("L-BFGS\n{}\n", sb::minimize(valley, start));
}
