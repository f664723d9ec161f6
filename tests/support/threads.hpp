#pragma once

#include <omp.h>

namespace support {

/// What `call` returns while the engine has this many threads.
auto on_threads(int threads, const auto& call) {
  const int before = omp_get_max_threads();
  omp_set_num_threads(threads);
  auto result = call();
  omp_set_num_threads(before);
  return result;
}

}  // namespace support
