#pragma once

#include "kernels/linalg/lapack.hpp"

namespace switchback::detail {

/// Reads what `find_lu` writes.
template <class T>
class LuFactors {
 public:
  /// Writes the n + 1 rows of `packed`.
  static void factor(std::span<const T> matrix, std::size_t n, std::span<T> packed) {
    const std::span<T> swaps = packed.last(n);
    if (all_finite(matrix)) {
      std::ranges::copy(matrix, packed.begin());
      Lapack<T>::lu(packed.data(), swaps);
    } else {
      fill_with_nan(packed);
      std::ranges::fill(swaps, 0);
    }
  }

  LuFactors(const T* packed, std::size_t n) : factors_{packed, n}, n_(n) {}

  [[nodiscard]] T pivot(std::size_t i) const { return factors_(i, i); }

  /// Whether the pivot is no more than the rounding in the sum that made it. Unlike a condition
  /// number, this does not change when rows or columns are scaled.
  [[nodiscard]] bool is_lost(std::size_t i) const {
    T terms = 0;
    for (std::size_t k = 0; k < i; ++k) {
      terms += std::abs(factors_(i, k) * factors_(k, i));
    }
    return std::abs(pivot(i)) <= 4 * std::numeric_limits<T>::epsilon() * terms;
  }

  /// -1, 0, 1 or NaN.
  [[nodiscard]] T det_sign() const {
    T sign = 1;
    for (std::size_t i = 0; i < n_; ++i) {
      if (pivot(i) == 0 || std::isnan(pivot(i))) {
        return std::abs(pivot(i));
      }
      sign = (pivot(i) < 0) == (swapped_with(i) == i) ? -sign : sign;
    }
    return sign;
  }

  /// Replaces B with the solution of A X = B or A' X = B, where A = L U P'.
  void solve(Block<T> B, std::size_t columns, Read read) const {
    const TriangularSystem lower{.read = read};
    const TriangularSystem upper{.is_upper = true, .read = read, .has_unit_diagonal = true};
    const auto swap_row = [&](std::size_t i) {
      if (swapped_with(i) != i) {
        std::swap_ranges(&B(i, 0), &B(i, 0) + columns, &B(swapped_with(i), 0));
      }
    };
    for (std::size_t i = 0; i < n_ && read == Read::transposed; ++i) {
      swap_row(i);
    }
    Lapack<T>::solve_triangular(factors_, read == Read::plain ? lower : upper, B, n_, columns);
    Lapack<T>::solve_triangular(factors_, read == Read::plain ? upper : lower, B, n_, columns);
    for (std::size_t i = n_; i-- > 0 && read == Read::plain;) {
      swap_row(i);
    }
  }

 private:
  [[nodiscard]] std::size_t swapped_with(std::size_t i) const {
    return static_cast<std::size_t>(factors_(n_, i));
  }

  Block<const T> factors_;
  std::size_t n_;
};

}  // namespace switchback::detail
