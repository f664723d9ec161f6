// The order of these fields is public, since designated initializers follow it: only append.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <switchback/optim/early_stopping.hpp>
#include <switchback/optim/per_element.hpp>
#include <switchback/optim/progress.hpp>
#include <switchback/optim/stopping.hpp>

namespace switchback {

/// lower <= x <= upper. The objective is never called outside, and a start there is moved in.
struct Bounds {
  PerElement lower{};
  PerElement upper{};
};

/// Adds l1 |x| + l2 x^2 / 2 for each element; both together are the elastic net. An element that
/// the first drives to zero is exactly zero. Under `maximize` the penalty is subtracted.
struct Penalty {
  PerElement l1{};
  PerElement l2{};
};

/// Limits the gradient that a direction sees: first each element, then the Euclidean norm.
struct Clipping {
  double norm = std::numeric_limits<double>::infinity();
  double element = std::numeric_limits<double>::infinity();
};

/// Saves the run to `path` at its start and end, and between steps. If that file exists, the run
/// resumes from it. A run that stalls or diverges leaves the file from before that.
struct Checkpointing {
  std::filesystem::path path{};
  double every_seconds = 60;
  std::size_t every_steps = std::numeric_limits<std::size_t>::max();
};

/// Of a run that sees the whole objective at each step.
struct Options {
  std::size_t max_iterations = 10'000;
  /// How near a minimum `converged` must be, relative to x. 0 turns the test off.
  double tolerance = 1e-8;
  Stopping stop{};
  bool history = false;
  Callback callback{};
  std::size_t max_evaluations = std::numeric_limits<std::size_t>::max();
  double max_seconds = std::numeric_limits<double>::infinity();
  Bounds bounds{};
  Penalty penalty{};
  Clipping clipping{};
  EarlyStopping early_stopping{};
  Checkpointing checkpoint{};
};

enum class Sampling : std::uint8_t {
  shuffled,          ///< each epoch sees every example once, in a new order
  with_replacement,  ///< each epoch draws as many examples as there are, independently
};

/// Of a run over mini-batches.
struct BatchOptions {
  std::size_t epochs = 10;
  std::size_t batch_size = 32;
  std::uint64_t seed = 0;
  Sampling sampling = Sampling::shuffled;
  Stopping stop{};
  bool history = false;
  Callback callback{};
  std::size_t max_evaluations = std::numeric_limits<std::size_t>::max();
  double max_seconds = std::numeric_limits<double>::infinity();
  Bounds bounds{};
  Penalty penalty{};
  Clipping clipping{};
  EarlyStopping early_stopping{};
  Checkpointing checkpoint{};
};

}  // namespace switchback
