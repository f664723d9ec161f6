#pragma once

#include <functional>
#include <switchback/optim/options.hpp>

#include "objective/budget.hpp"
#include "vectors.hpp"

namespace switchback::detail {

/// The options that full-batch and mini-batch runs share.
struct Settings {
  template <class O>
  explicit Settings(const O& options)
      : stop(options.stop),
        history(options.history),
        callback(options.callback),
        budget(options.max_evaluations, options.max_seconds),
        bounds(options.bounds),
        penalty(options.penalty),
        clipping(options.clipping),
        early_stopping(options.early_stopping) {}

  Stopping stop;
  bool history;
  Callback callback;
  Budget budget;
  Bounds bounds;
  Penalty penalty;
  Clipping clipping;
  EarlyStopping early_stopping;
  /// From the run's coordinates to the caller's, if they differ.
  std::function<Vector(View)> to_natural{};
  std::optional<Params> natural_start{};
};

}  // namespace switchback::detail
