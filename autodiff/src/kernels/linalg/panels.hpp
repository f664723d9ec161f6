// The work on the rows below a diagonal block. It runs on the engine's threads, which the BLAS
// would compete with, and gives the same bits on any number of them.
#pragma once

#include "kernels/linalg/lapack.hpp"

namespace switchback::detail {

inline constexpr std::size_t panel_width = 48;
inline constexpr std::size_t band_rows = 32;

/// Calls visit(first, end) for bands of `rows` rows, side by side if there are many.
void each_band(std::size_t rows, auto visit) {
  if (rows <= 4 * band_rows) {
    for (std::size_t first = 0; first < rows; first += band_rows) {
      visit(first, std::min(first + band_rows, rows));
    }
    return;
  }
#pragma omp parallel for schedule(static, 1)
  for (std::size_t first = 0; first < rows; first += band_rows) {
    visit(first, std::min(first + band_rows, rows));
  }
}

template <class T>
struct Panels {
  /// C -= A B
  static void subtract_product(Block<T> C, Block<const T> A, Read read_a, Block<const T> B,
                               Read read_b, ProductSize size);

  /// Replaces B with the X for which X L = B. L is lower triangular, and at most a panel wide.
  static void solve_on_right(Block<const T> L, Read read, Block<T> B, std::size_t rows,
                             std::size_t columns);
};

}  // namespace switchback::detail
