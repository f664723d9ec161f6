#pragma once

#include <optional>
#include <switchback/optim/archive.hpp>
#include <switchback/optim/early_stopping.hpp>
#include <switchback/optim/status.hpp>

#include "vectors.hpp"

namespace switchback::detail {

/// Early stopping in one run: the validation losses so far, and the point of the lowest.
class Validation {
 public:
  Validation(EarlyStopping options, const Params& start);

  explicit operator bool() const { return static_cast<bool>(options_); }

  /// `x` is in the run's coordinates, and `natural_x` in the caller's.
  void note(View x, View natural_x, std::size_t iteration);
  /// Whether patience has run out.
  [[nodiscard]] std::optional<Stop> check() const;

  [[nodiscard]] const Vector& losses() const { return losses_; }
  /// Empty if no loss was finite.
  [[nodiscard]] const Vector& best_x() const { return best_x_; }
  [[nodiscard]] std::size_t best_iteration() const { return best_iteration_; }

  void state(Archive archive);

 private:
  EarlyStopping options_;
  Vector losses_;
  Vector best_x_;
  std::size_t best_iteration_ = 0;
  double best_loss_ = std::numeric_limits<double>::infinity();
  double last_gain_loss_ = std::numeric_limits<double>::infinity();
  std::size_t since_gain_ = 0;
};

}  // namespace switchback::detail
