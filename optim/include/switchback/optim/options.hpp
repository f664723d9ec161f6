// The order of these fields is public, since designated initializers follow it: only append.
#pragma once

#include <cstddef>
#include <cstdint>
#include <switchback/optim/progress.hpp>
#include <switchback/optim/stopping.hpp>

namespace switchback {

/// Of a run that sees the whole objective at each step.
struct Options {
  std::size_t max_iterations = 10'000;
  /// How near a minimum `converged` must be, relative to x. 0 turns the test off.
  double tolerance = 1e-8;
  Stopping stop{};
  bool history = false;
  Callback callback{};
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
};

}  // namespace switchback
