// Every method, a problem that suits them all, and the comparison of two runs.
#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include "optim/by_hand.hpp"

namespace by_hand {

using sb::Status;
using sb::detail::Session;

struct Named {
  std::string name;
  sb::Method method;
};

using Methods = std::vector<Named>;

/// Those that scale each element's step by its gradients so far.
inline Methods adaptive_methods() {
  return {{"AdaGrad", sb::AdaGrad{}},
          {"RMSProp", sb::RMSProp{.step = 0.01}},
          {"AdaDelta", sb::AdaDelta{.epsilon = 1e-4}},
          {"Adam", sb::Adam{.step = 0.02}},
          {"AdamW", sb::AdamW{.step = 0.02}},
          {"AMSGrad", sb::AMSGrad{.step = 0.02}}};
}

/// Those whose steps are known beforehand, so that they can take mini-batches.
inline Methods scheduled_methods() {
  const sb::WarmUp rising{.steps = 5, .then = sb::CosineDecay{.initial = 0.05, .steps = 900}};
  const sb::CosineDecay momentum{.initial = 0.5, .steps = 50, .last = 0.9};
  Methods methods = adaptive_methods();
  methods.insert(methods.end(), {{"SGD", sb::SGD{sb::InverseSqrt{0.1}}},
                                 {"Momentum", sb::Momentum{}},
                                 {"Nesterov", sb::Nesterov{}},
                                 {"scheduled Nesterov", sb::Nesterov{rising, momentum}},
                                 {"scheduled Adam", sb::Adam{rising, momentum}}});
  return methods;
}

/// Each direction that tries points, and each line search.
inline Methods searching_methods() {
  return {{"GradientDescent", sb::GradientDescent{}},
          {"BarzilaiBorwein", sb::GradientDescent{sb::BarzilaiBorwein{}}},
          {"Backtracking", sb::GradientDescent{sb::Backtracking{}}},
          {"Momentum, Wolfe", sb::Momentum{sb::Wolfe{}, 0.5}},
          {"ConjugateGradient", sb::ConjugateGradient{}},
          {"ProximalGradient", sb::ProximalGradient{}},
          {"plain ProximalGradient", sb::ProximalGradient{.accelerated = false}},
          {"BFGS", sb::BFGS{}},
          {"LBFGS", sb::LBFGS{.memory = 3}},
          {"LBFGS, ApproximateWolfe", sb::LBFGS{sb::ApproximateWolfe{}}},
          {"LBFGS, Backtracking", sb::LBFGS{sb::Backtracking{}}},
          {"LBFGS, Bracketing", sb::LBFGS{sb::Bracketing{0.1}}},
          {"Newton", sb::Newton{}},
          {"NewtonCG", sb::NewtonCG{}}};
}

inline Methods all_methods() {
  Methods methods = scheduled_methods();
  std::ranges::copy(searching_methods(), std::back_inserter(methods));
  return methods;
}

/// The mean of sqrt(1 + miss^2) for a parabola through ten points, which are raised by `lift`.
inline Problem parabola_fit(double lift = 0) {
  const auto loss = [lift](View x, Rows rows, std::span<double> gradient) {
    const auto size = static_cast<double>(rows.size());
    double value = 0;
    std::ranges::fill(gradient, 0);
    for (const std::int64_t row : rows) {
      const double t = static_cast<double>(row - 4) / 4;
      const double miss = x[0] + t * (x[1] + t * x[2]) - static_cast<double>(row * row % 7) - lift;
      const double root = std::sqrt(1 + miss * miss);
      value += root / size;
      gradient[0] += miss / root / size;
      gradient[1] += miss / root / size * t;
      gradient[2] += miss / root / size * t * t;
    }
    return value;
  };
  return {.objective = loss, .start = point({0.5, -1, 2}), .examples = 10};
}

/// `task`, which first calls `hook(x)` at each evaluation.
template <class Hook>
Problem watched(Problem task, Hook hook) {
  task.objective = [hook, inner = task.objective](View x, Rows rows, std::span<double> gradient) {
    hook(x);
    return inner(x, rows, gradient);
  };
  return task;
}

inline sb::Callback stop_at(std::size_t iteration) {
  return [=](const sb::Progress& progress) {
    return progress.iteration == iteration ? sb::Next::stop : sb::Next::proceed;
  };
}

/// Bit for bit, in all but the count of evaluations.
inline void check_same(const FlatResult& found, const FlatResult& wanted) {
  const auto same_point = [](const auto& a, const auto& b) {
    return a.x == b.x && a.value == b.value && a.largest_gradient == b.largest_gradient &&
           a.step == b.step;
  };
  BOOST_TEST(found.status == wanted.status);
  BOOST_TEST(found.reason == wanted.reason);
  BOOST_TEST(found.iterations == wanted.iterations);
  BOOST_TEST(found.value == wanted.value);
  BOOST_TEST(found.x == wanted.x);
  BOOST_TEST(found.gradient == wanted.gradient);
  BOOST_TEST(found.epoch_losses == wanted.epoch_losses);
  BOOST_TEST(found.validation_losses == wanted.validation_losses);
  BOOST_TEST(std::ranges::equal(found.history, wanted.history, same_point));
}

inline std::string read_file(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

/// A folder of a test's own, and the name of a file in it.
struct Scratch {
  Scratch() { std::filesystem::create_directory(folder); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  std::filesystem::path folder = std::filesystem::temp_directory_path() /
                                 fmt::format("switchback-{:x}", std::random_device()());
  std::filesystem::path file = folder / "run";
};

}  // namespace by_hand
