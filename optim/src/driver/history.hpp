#pragma once

#include <switchback/optim/archive.hpp>
#include <switchback/optim/result.hpp>

#include "vectors.hpp"

namespace switchback::detail {

/// The points of a run, in the caller's coordinates.
class History {
 public:
  void add(View x, double value, double largest_gradient, double step);
  void amend_last(double value, double largest_gradient);
  [[nodiscard]] std::vector<Snapshot<Vector>> snapshots() const;
  void state(Archive archive);

 private:
  Vector points_;  ///< one after another
  Vector values_;
  Vector largest_gradients_;
  Vector steps_;
};

}  // namespace switchback::detail
