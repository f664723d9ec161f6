#pragma once

#include <optional>
#include <vector>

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

  /// A pivot that is no larger than its rounding error. Unlike a condition number, this test does
  /// not mistake bad scaling for singularity.
  [[nodiscard]] std::optional<std::size_t> lost_pivot() const {
    constexpr T epsilon = std::numeric_limits<T>::epsilon();
    std::optional<std::size_t> suspect;
    T least_left = std::cbrt(epsilon);
    for (std::size_t k = 0; k < n_; ++k) {
      const T terms = subtracted_from_pivot(k);
      if (std::abs(pivot(k)) <= epsilon * terms) {
        return k;
      }
      if (std::abs(pivot(k)) < least_left * terms) {
        least_left = std::abs(pivot(k)) / terms;
        suspect = k;
      }
    }
    const bool is_lost = suspect && std::abs(pivot(*suspect)) <= 4 * epsilon * exposure(*suspect);
    return is_lost ? suspect : std::nullopt;
  }

  /// False if a pivot overflowed, or is so small that its reciprocal would.
  [[nodiscard]] bool is_in_range() const {
    bool is_normal = true;
    for (std::size_t k = 0; k < n_; ++k) {
      is_normal = is_normal && std::isnormal(pivot(k));
    }
    return is_normal;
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
  [[nodiscard]] T subtracted_from_pivot(std::size_t k) const {
    T terms = 0;
    for (std::size_t m = 0; m < k; ++m) {
      terms += std::abs(factors_(k, m) * factors_(m, k));
    }
    return terms;
  }

  /// How much rounding reaches pivot k. The pivot is y' L U x, where U x = e and L' y = pivot e for
  /// the unit vector e of k. This sums the largest term of each step of the elimination.
  [[nodiscard]] T exposure(std::size_t k) const {
    std::vector<T> x(k + 1);
    std::vector<T> y(k + 1);
    x[k] = 1;
    y[k] = pivot(k);
    Lapack<T>::solve_triangular(factors_, {.is_upper = true, .has_unit_diagonal = true},
                                {x.data(), 1}, k + 1, 1);
    Lapack<T>::solve_triangular(factors_, {.read = Read::transposed}, {y.data(), 1}, k + 1, 1);
    T total = 0;
    for (std::size_t m = 0; m < k; ++m) {
      T left = std::abs(y[m] * pivot(m));
      T right = std::abs(x[m]);
      for (std::size_t i = m + 1; i <= k; ++i) {
        left = std::max(left, std::abs(y[i] * factors_(i, m)));
        right = std::max(right, std::abs(factors_(m, i) * x[i]));
      }
      total += left * right;
    }
    return total;
  }

  [[nodiscard]] std::size_t swapped_with(std::size_t i) const {
    return static_cast<std::size_t>(factors_(n_, i));
  }

  Block<const T> factors_;
  std::size_t n_;
};

}  // namespace switchback::detail
