// Times the calls that stand on a gradient, small and large, in microseconds.
#include <fmt/format.h>

#include <switchback/switchback.hpp>

#include "timing.hpp"

namespace {

namespace sb = switchback;
using benchmarks::uniform;
using sb::Tensor;
using Array = xt::xarray<double>;

void report(std::string_view name, const auto& call) {
  fmt::print("| {} | {:.1f} |\n", name, 1e6 * benchmarks::best_seconds(call));
}

void time_two_variables() {
  const auto valley = [](const auto& x) {
    return 100 * square(x[1] - x[0] * x[0]) + square(1 - x[0]);
  };
  const std::vector<double> scalars{-1.2, 1};
  const Array tensor{-1.2, 1};
  report("gradient, 2 Scalars", [&] { return sb::value_and_grad(valley, scalars); });
  report("`hessian`, 2 Scalars", [&] { return sb::hessian(valley, scalars); });
  report("`minimize`, 2 Scalars", [&] { return sb::minimize(valley, scalars); });
  report("gradient, a Tensor of 2", [&] { return sb::value_and_grad(valley, tensor); });
  report("`hessian`, a Tensor of 2", [&] { return sb::hessian(valley, tensor); });
  report("`minimize`, a Tensor of 2", [&] { return sb::minimize(valley, tensor); });
}

void time_many_variables() {
  const Array start = uniform(1, {1'000'000});
  const Tensor centre = uniform(2, {1'000'000});
  const auto bowl = [&](const Tensor& x) { return sum(square(x - centre) + exp(x)); };
  report("`minimize`, a million variables", [&] { return sb::minimize(bowl, start); });
}

void time_checker(std::size_t size) {
  const Array x = uniform(1, {size});
  const auto f = [](const Array& at) { return xt::sum(at * at * at)(); };
  const auto g = [](const Array& at) -> Array { return 3 * at * at; };
  report(fmt::format("`check_gradient`, {} inputs", size),
         [&] { return sb::check_gradient(f, g, x); });
}

void time_fit(std::size_t rows) {
  const Tensor t = uniform(1, {rows});
  const Tensor y = (2 * exp(-0.7 * t) + 0.5 + 0.01 * uniform(2, {rows})).array();
  const auto residuals = [&](const Tensor& p) { return p[0] * exp(-p[1] * t) + p[2] - y; };
  const Array start{1, 1, 0};
  report(fmt::format("`jacobian`, {} x 3", rows), [&] { return sb::jacobian(residuals, start); });
  report(fmt::format("`least_squares`, {} x 3", rows),
         [&] { return sb::least_squares(residuals, start); });
}

void time_epoch(std::size_t batch_size) {
  constexpr std::size_t count = 20'000;
  const Tensor X = uniform(3, {count, 50});
  const Tensor y = uniform(4, {count});
  const auto loss = sb::mean_over(count, [&](const Tensor& w, const Tensor& rows) {
    return mean(softplus(-y[rows] * matmul(X[rows], w)));
  });
  const Array start = xt::zeros<double>({50});
  report(fmt::format("SGD epoch, {} x 50 in batches of {}", count, batch_size), [&] {
    return sb::minimize(loss, start, sb::SGD{.step = 0.01},
                        {.epochs = 1, .batch_size = batch_size});
  });
}

}  // namespace

int main() try {
  time_two_variables();
  time_many_variables();
  std::ranges::for_each(std::array{10, 100'000}, time_checker);
  std::ranges::for_each(std::array{30, 100'000}, time_fit);
  std::ranges::for_each(std::array{1, 32, 512}, time_epoch);
} catch (const std::exception& error) {
  fmt::print(stderr, "calls: {}\n", error.what());
  return 1;
}
