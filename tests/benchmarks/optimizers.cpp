// The optimizers' own time: a step on a cheap objective with a hand-written gradient, less the time
// in that objective. liblbfgs runs beside them, with the same memory of 10 steps.
#include <lbfgs.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <switchback/optim.hpp>
#include <vector>

namespace sb = switchback;

namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;
using Vector = std::vector<double>;

constexpr std::size_t steps = 60;

double median(Vector times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// The time of copying one vector of the problem's size: what a pass over memory costs.
double copy_time(std::size_t size) {
  std::vector<Vector> vectors(8, Vector(size, 1));
  Vector times;
  for (std::size_t round = 0; round < 40; ++round) {
    const auto start = Clock::now();
    vectors[(2 * round + 1) % 8] = vectors[2 * round % 8];
    times.push_back(Milliseconds(Clock::now() - start).count());
  }
  return median(times);
}

class Stopwatch {
 public:
  double bowl(std::span<const double> x, std::span<double> gradient) {
    const auto start = Clock::now();
    double value = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      gradient[i] = static_cast<double>(i % 1000 + 1) * (x[i] - 1);
      value += gradient[i] * (x[i] - 1) / 2;
    }
    in_objective_ += Clock::now() - start;
    return value;
  }

  void note_step() {
    const auto now = Clock::now();
    times_.push_back(Milliseconds(now - last_ - in_objective_).count());
    last_ = now;
    in_objective_ = {};
  }

  [[nodiscard]] double step_time() const { return median(times_); }

 private:
  Clock::time_point last_ = Clock::now();
  Clock::duration in_objective_{};
  Vector times_;
};

template <class Options>
double time_ours(std::size_t size, const sb::Method& method, Options options) {
  Stopwatch watch;
  options.callback = [&](const sb::Progress&) { watch.note_step(); };
  const auto bowl = [&](const Vector& x, std::span<const std::int64_t> /*rows*/, Vector& gradient) {
    return watch.bowl(x, gradient);
  };
  sb::minimize(sb::mean_over(1, sb::with_gradient(bowl)), Vector(size), method, options);
  return watch.step_time();
}

double time_liblbfgs(std::size_t size) {
  const auto evaluate = [](void* watch, const double* x, double* gradient, int count, double) {
    const auto extent = static_cast<std::size_t>(count);
    return static_cast<Stopwatch*>(watch)->bowl({x, extent}, {gradient, extent});
  };
  const auto note = [](void* watch, const double*, const double*, double, double, double, double,
                       int, int, int) {
    static_cast<Stopwatch*>(watch)->note_step();
    return 0;
  };
  lbfgs_parameter_t settings;
  lbfgs_parameter_init(&settings);
  settings.m = 10;
  settings.epsilon = 0;
  settings.max_iterations = steps;
  const std::unique_ptr<double, void (*)(double*)> x(lbfgs_malloc(static_cast<int>(size)),
                                                     lbfgs_free);
  std::fill_n(x.get(), size, 0);
  Stopwatch watch;
  lbfgs(static_cast<int>(size), x.get(), nullptr, evaluate, note, &watch, &settings);
  return watch.step_time();
}

}  // namespace

int main() {
  const sb::BatchOptions batches{.epochs = steps};
  const sb::Options whole{.max_iterations = steps};
  fmt::print("{:<18} {:>9} {:>10} {:>8}\n", "method", "size", "ms a step", "copies");
  for (const std::size_t size : {1000, 100'000, 1'000'000}) {
    const auto report = [size, copy = copy_time(size)](std::string_view name, double time) {
      fmt::print("{:<18} {:>9} {:>10.4f} {:>8.1f}\n", name, size, time, time / copy);
      return time;
    };
    report("SGD", time_ours(size, sb::SGD{1e-4}, batches));
    report("SGD with momentum", time_ours(size, sb::SGD{1e-4, 0.9}, batches));
    report("Adam", time_ours(size, sb::Adam{}, batches));
    report("Adam, full batch", time_ours(size, sb::Adam{}, whole));
    report("L-BFGS, bounded",
           time_ours(size, sb::LBFGS{}, sb::Options{.max_iterations = steps, .bounds = {-2, 2}}));
    const double ours = report("L-BFGS", time_ours(size, sb::LBFGS{}, whole));
    const double theirs = report("liblbfgs", time_liblbfgs(size));
    fmt::print("L-BFGS takes {:.2f} of the time of liblbfgs\n\n", ours / theirs);
  }
}
