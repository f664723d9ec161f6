// The optimizers' own time: a step on an objective that costs almost nothing, less that objective.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <switchback/optim.hpp>
#include <vector>

namespace sb = switchback;

namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// The time of copying one vector of the problem's size: what a pass over memory costs.
double copy_time(std::size_t size) {
  std::vector<std::vector<double>> vectors(4, std::vector<double>(size, 1));
  std::vector<double> times;
  for (std::size_t round = 0; round < 40; ++round) {
    const auto start = Clock::now();
    vectors[(2 * round + 1) % 4] = vectors[2 * round % 4];
    times.push_back(Milliseconds(Clock::now() - start).count());
  }
  return median(times);
}

template <class Options>
void report(std::string_view name, std::size_t size, const sb::Method& method, Options options) {
  Clock::duration in_objective{};
  const auto bowl = [&](std::span<const double> x, sb::detail::Rows, std::span<double> gradient) {
    const auto start = Clock::now();
    double value = 0;
    for (std::size_t i = 0; i < size; ++i) {
      gradient[i] = static_cast<double>(i % 1000 + 1) * (x[i] - 1);
      value += gradient[i] * (x[i] - 1) / 2;
    }
    in_objective += Clock::now() - start;
    return value;
  };
  std::vector<double> times;
  auto last = Clock::now();
  options.callback = [&](const sb::Progress&) {
    const auto now = Clock::now();
    times.push_back(Milliseconds(now - last - in_objective).count());
    last = now;
    in_objective = {};
  };
  sb::detail::Session({.objective = bowl, .start = {{"x", sb::zeros({size})}}, .examples = 1},
                      method, options)
      .finish();
  fmt::print("{:<18} {:>9} {:>10.3f} {:>8.1f}\n", name, size, median(times),
             median(times) / copy_time(size));
}

}  // namespace

int main() {
  fmt::print("{:<18} {:>9} {:>10} {:>8}\n", "method", "size", "ms a step", "copies");
  for (const std::size_t size : {200'000, 1'000'000}) {
    report("SGD", size, sb::SGD{1e-4}, sb::BatchOptions{.epochs = 60});
    report("SGD with momentum", size, sb::SGD{1e-4, 0.9}, sb::BatchOptions{.epochs = 60});
    report("gradient descent", size, sb::GradientDescent{1e-4}, sb::Options{.max_iterations = 60});
    report("L-BFGS", size, sb::LBFGS{}, sb::Options{.max_iterations = 60});
  }
}
