// How far a gradient raises the peak of resident memory. It reads Linux's /proc, and gives each
// case a process of its own.
#include <fmt/format.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>

#include "peak_memory.hpp"
#include "workloads.hpp"

namespace {

namespace sb = switchback;
using namespace benchmarks;
using sb::Scalar;

constexpr int steps = 1'000'000;
constexpr int stretch = 1000;

/// `warm_up` is a small job of the same kind, which brings in the library's code.
void report(std::string_view name, auto warm_up, auto job) {
  static_cast<void>(std::fflush(stdout));
  if (fork() != 0) {
    wait(nullptr);
    return;
  }
  warm_up();
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak
  const double before = peak_bytes();
  job();
  fmt::print("{:<58}{:>8.2f} MB\n", name, (peak_bytes() - before) / 1e6);
  static_cast<void>(std::fflush(stdout));
  _exit(0);
}

void report_workload(std::string_view name, Workload (*make)(std::size_t), std::size_t size) {
  const Workload small = make(size / 10);
  const Workload large = make(size);
  report(
      name, [&] { return sb::grad(small.objective, small.start); },
      [&] { return sb::grad(large.objective, large.start); });
}

/// A damped pendulum, in six recorded operations a step.
std::vector<Scalar> swing(std::vector<Scalar> state, int count) {
  for (int i = 0; i < count; ++i) {
    state[1] = 0.99999 * state[1] - 1e-3 * sin(state[0]);
    state[0] = state[0] + 1e-3 * state[1];
  }
  return state;
}

void report_loop(std::string_view name, auto loop) {
  const auto gradient = [&](int count) {
    const auto angle = [&](const std::vector<Scalar>& state) { return loop(state, count)[0]; };
    return sb::grad(angle, std::vector{1.0, 0.0});
  };
  report(name, [&] { return gradient(2 * stretch); }, [&] { return gradient(steps); });
}

std::vector<Scalar> swing_in_stretches(std::vector<Scalar> state, int count) {
  const auto one_stretch = [](const std::vector<Scalar>& x) { return swing(x, stretch); };
  for (int done = 0; done < count; done += stretch) {
    state = sb::checkpoint(one_stretch, state);
  }
  return state;
}

}  // namespace

int main() try {
  report_loop("a million steps, 6 million Scalar operations", swing);
  report_loop("the same, with a checkpoint for each 1,000 steps", swing_in_stretches);
  report_workload("logistic:200000, whose data is 82 MB", logistic, 200'000);
  report_workload("pairwise:1500, where one n x n array is 18 MB", pairwise, 1500);
} catch (const std::exception& error) {
  fmt::print(stderr, "memory: {}\n", error.what());
  return 1;
}
