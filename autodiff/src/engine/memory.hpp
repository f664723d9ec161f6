#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "kernels/kernel.hpp"

namespace switchback::detail {

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// Uninitialized memory that starts on a cache line. Large blocks are kept for reuse, up to a
/// limit, because fresh pages cost more than most of what is computed in them.
std::shared_ptr<void> allocate_aligned(std::size_t bytes);

/// Many arrays that all end together, each at the cost of an addition.
class ScopedMemory {
 public:
  /// Uninitialized, on a cache line, and never null.
  void* take(std::size_t bytes);

 private:
  std::vector<std::shared_ptr<void>> blocks_;
  std::size_t block_bytes_ = 0;
  std::size_t used_bytes_ = 0;
};

}  // namespace switchback::detail
