// A step rule of your own, plugged into one of the library's directions.
#include <cstdio>
#include <optional>
#include <switchback/switchback.hpp>

namespace sb = switchback;

/// Halves the step until the objective falls by enough.
struct Halving {
  double enough = 1e-4;

  std::optional<double> search(sb::Line& line) const {
    double step = line.guess();
    while (line.distinct(0, step)) {
      if (line.at(step).change <= enough * step * line.slope()) {
        return step;
      }
      step /= 2;
    }
    return std::nullopt;
  }
};

int main() try {
  const auto valley = [](const sb::Tensor& x) {
    return 100 * square(x[1] - square(x[0])) + square(1 - x[0]);
  };
  const auto fit = sb::minimize(valley, xt::xarray<double>{-1.2, 1}, sb::LBFGS{.step = Halving{}});
  fmt::print("{}\n", fit);
  return fit.converged() ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
