#pragma once

#include <algorithm>

#include "kernels/kernel.hpp"

namespace switchback::detail {

/// Asks for the bytes that a later call will read, a few in each turn of a kernel's inner loop.
/// Memory works while the kernel does only if it is asked at an even pace.
class Fetcher {
 public:
  Fetcher(const Geometry& geometry, const Pointers& pointers, std::size_t turns)
      : next_(static_cast<const std::byte*>(pointers.back())),
        step_(geometry.fetched_bytes == 0 ? 0 : geometry.fetched_bytes / std::max(turns, 1UZ) + 1) {
  }

  [[nodiscard]] bool has_work() const { return step_ != 0; }

  void advance() {
    for (std::size_t at = 0; at < step_; at += cache_line) {
      __builtin_prefetch(next_ + at);
    }
    next_ += step_;
  }

 private:
  const std::byte* next_;
  std::size_t step_;
};

}  // namespace switchback::detail
