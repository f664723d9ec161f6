// The temporary arrays of a plan, and their places in its workspace.
#pragma once

#include <vector>

#include "engine/plan.hpp"

namespace switchback::detail {

/// While a plan is written, each temporary is a base of its own, numbered after the real ones.
class Buffers {
 public:
  explicit Buffers(std::size_t first_base) : first_base_(first_base) {}

  /// An array that all threads see.
  Address shared(std::size_t bytes);
  /// An array for one tile, of which each thread has its own.
  Address scratch(std::size_t bytes);

  /// Moves every temporary into the workspace. Those that are never alive together share memory.
  void place(Plan& plan) const;

 private:
  std::size_t first_base_;
  std::vector<std::size_t> sizes_;
};

}  // namespace switchback::detail
