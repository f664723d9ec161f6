// The Cholesky factor and its derivatives. Each derivative works by panels of columns and skips
// the zeros of the triangles, which takes 2 n^3 / 3 operations: twice those of the factor.
#include <atomic>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/linalg/kernels.hpp"
#include "kernels/linalg/panels.hpp"
#include "kernels/matmul.hpp"

namespace switchback::detail {
namespace {

using enum Read;

/// How much rounding reaches pivot k, relative to it: the sum of y[i]^2 A(i, i), where L' y is the
/// unit vector of k.
template <class T>
T exposure(Block<const T> A, Block<const T> L, std::size_t k) {
  std::vector<T> y(k + 1);
  y[k] = 1;
  Lapack<T>::solve_triangular(L, {.read = transposed}, {y.data(), 1}, k + 1, 1);
  T total = 0;
  for (std::size_t i = 0; i <= k; ++i) {
    total += y[i] * A(i, i) * y[i];
  }
  return total;
}

/// A pivot that is no larger than its rounding error, or `count` if there is none.
template <class T>
std::size_t lost_pivot(Block<const T> A, Block<const T> L, std::size_t count) {
  constexpr T rounding = 4 * std::numeric_limits<T>::epsilon();
  std::size_t suspect = count;
  T least_left = std::cbrt(rounding);
  for (std::size_t k = 0; k < count; ++k) {
    const T left = L(k, k) / A(k, k) * L(k, k);
    if (left <= rounding) {
      return k;
    }
    if (left < least_left) {
      least_left = left;
      suspect = k;
    }
  }
  return suspect != count && rounding * exposure(A, L, suspect) >= 1 ? suspect : count;
}

/// Writes the lower triangle of (A + A') / 2, and zeros above it. False unless A is nearly that.
template <class T>
bool copy_symmetric(Block<const T> A, Block<T> L, std::size_t n) {
  const std::vector<double> allowances = diagonal_allowances(A, n);
  std::atomic<bool> is_symmetric = true;
  each_band(n, [&](std::size_t first, std::size_t end) {
    bool all_mirror = true;
    each_in_rows(first, end, 0, end, [&](auto i, auto j) {
      all_mirror &= mirrors(A, i, j, allowances);
      L(i, j) = symmetric_element(A, i, j);
    });
    for (std::size_t i = first; i < end; ++i) {
      std::fill_n(&L(i, i) + 1, n - i - 1, 0);
    }
    if (!all_mirror) {
      is_symmetric = false;
    }
  });
  return is_symmetric;
}

/// Factors the lower triangle in place. Returns how many pivots were positive.
template <class T>
std::size_t small_factor(Block<T> L, std::size_t n) {
  // The upper triangle is LAPACK's lower one, which it factors faster.
  each_in_lower_triangle(n, [=](auto i, auto j) { L(j, i) = L(i, j); });
  const std::size_t positive = Lapack<T>::cholesky(L, n);
  each_in_lower_triangle(n, [=](auto i, auto j) { L(i, j) = std::exchange(L(j, i), T{0}); });
  return positive;
}

/// The same, left to right. In a panel with the diagonal block 1 and the rows 2 below it, less what
/// earlier panels contribute: L11 L11' = A11 and L21 L11' = A21.
template <class T>
std::size_t factor_by_panels(Block<T> L, std::size_t n) {
  for (std::size_t j = 0; j < n; j += panel_width) {
    const std::size_t width = std::min(panel_width, n - j);
    const std::size_t end = j + width;
    if (j != 0) {
      Panels<T>::subtract_product(L.from(j, j), L.from(j, 0), plain, L.from(j, 0), transposed,
                                  {n - j, width, j});
    }
    if (const std::size_t positive = small_factor(L.from(j, j), width); positive != width) {
      return j + positive;
    }
    if (end != n) {
      Panels<T>::solve_on_right(L.from(j, j), transposed, L.from(end, j), n - end, width);
    }
  }
  return n;
}

template <class T>
void factor(const Item<T>& item) {
  const std::size_t n = item.rows;
  const Block<const T> A = item.matrix(0);
  const Block<T> L{item.result.data(), n};
  const std::size_t positive = copy_symmetric(A, L, n) ? factor_by_panels(L, n) : 0;
  for (std::size_t i = lost_pivot<T>(A, {L.data, n}, positive); i < n; ++i) {
    L(i, i) = std::numeric_limits<T>::quiet_NaN();
  }
}

/// Solves X L' + L X' = W element by element. X holds the lower triangle of W at first.
template <class T>
void small_tangent(Block<const T> L, Block<T> X, std::size_t n) {
  for (std::size_t j = 0; j < n; ++j) {
    std::fill_n(&X(j, j) + 1, n - j - 1, 0);
    for (std::size_t i = j; i < n; ++i) {
      T rest = X(i, j);
      for (std::size_t k = 0; k < j; ++k) {
        rest -= X(i, k) * L(j, k) + L(i, k) * X(j, k);
      }
      X(i, j) = (i == j ? rest / 2 : rest - L(i, j) * X(j, j)) / L(j, j);
    }
  }
}

/// Left to right, as for the factor: X11 L11' + L11 X11' = W11 and X21 L11' = W21 - L21 X11'.
template <class T>
void tangent(const Item<T>& item) {
  const std::size_t n = item.rows;
  const Block<const T> L = item.matrix(0);
  const Block<const T> W = item.matrix(1);
  const Block<T> X{item.result.data(), n};
  std::ranges::fill(item.result, 0);
  each_in_lower_triangle(n, [=](auto i, auto j) { X(i, j) = symmetric_element(W, i, j); });
  for (std::size_t j = 0; j < n; j += panel_width) {
    const std::size_t width = std::min(panel_width, n - j);
    const std::size_t end = j + width;
    if (j != 0) {
      const ProductSize size{n - j, width, j};
      Panels<T>::subtract_product(X.from(j, j), X.from(j, 0), plain, L.from(j, 0), transposed,
                                  size);
      Panels<T>::subtract_product(X.from(j, j), L.from(j, 0), plain, X.from(j, 0), transposed,
                                  size);
    }
    small_tangent(L.from(j, j), X.from(j, j), width);
    if (end != n) {
      Panels<T>::subtract_product(X.from(end, j), L.from(end, j), plain, X.from(j, j), transposed,
                                  {n - end, width, width});
      Panels<T>::solve_on_right(L.from(j, j), transposed, X.from(end, j), n - end, width);
    }
  }
}

/// Solves tril(S L) = H column by column. S holds the lower triangle of H at first.
template <class T>
void small_adjoint(Block<const T> L, Block<T> S, std::size_t n) {
  std::array<T, panel_width> product{};  // of column j of L and the part of S that is known
  Geometry geometry{.lane_stride = {1, 0, 1},
                    .depth_stride = {0, static_cast<std::ptrdiff_t>(L.stride),
                                     static_cast<std::ptrdiff_t>(S.stride)}};
  const Kernel multiply = find_matmul(dtype_of<T>, geometry);
  for (std::size_t j = n; j-- > 0;) {
    if (const std::size_t next = j + 1; next < n) {
      geometry.width = geometry.depth = n - next;
      // NOLINTNEXTLINE(*-const-cast): a kernel writes only its first array
      multiply(geometry, {&product[next], const_cast<T*>(&L(next, j)), &S(next, next)});
    }
    const T inverse = 1 / L(j, j);
    T corner = S(j, j);
    for (std::size_t i = j + 1; i < n; ++i) {
      S(i, j) = S(j, i) = (S(i, j) - product[i]) * inverse;
      corner -= S(i, j) * L(i, j);
    }
    S(j, j) = corner * inverse;
  }
}

/// Right to left, with H = G / 2: S21 L11 = H21 - S22 L21 and tril(S11 L11) = H11 - S21' L21.
template <class T>
void adjoint(const Item<T>& item) {
  const std::size_t n = item.rows;
  const Block<const T> L = item.matrix(0);
  const Block<T> S{item.result.data(), n};
  const Block<const T> G = item.matrix(1);
  each_band(n, [=](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      std::transform(&G(i, 0), &G(i, 0) + std::min(n, i + panel_width), &S(i, 0),
                     [](T g) { return g / 2; });
    }
  });
  for (std::size_t end = n; end > 0;) {
    const std::size_t width = std::min(panel_width, end);
    const std::size_t j = end - width;
    if (const std::size_t below = n - end; below != 0) {
      Panels<T>::subtract_product(S.from(end, j), S.from(end, end), plain, L.from(end, j), plain,
                                  {below, width, below});
      Panels<T>::solve_on_right(L.from(j, j), plain, S.from(end, j), below, width);
      Panels<T>::subtract_product(S.from(j, j), S.from(end, j), transposed, L.from(end, j), plain,
                                  {width, width, below});
    }
    each_band(n - end, [=](std::size_t first, std::size_t last) {
      each_in_rows(end + first, end + last, j, end,
                   [=](auto row, auto column) { S(column, row) = S(row, column); });
    });
    small_adjoint(L.from(j, j), S.from(j, j), width);
    end = j;
  }
}

template <class T>
void lower_product(const Item<T>& item) {
  const std::size_t n = item.rows;
  const Block<T> P{item.result.data(), n};
  std::ranges::fill(item.result, 0);
  for (std::size_t j = 0; j < n; j += panel_width) {
    const std::size_t width = std::min(panel_width, n - j);
    Lapack<T>::add_product(P.from(j, j), 1, item.matrix(0).from(j, j), plain,
                           item.matrix(1).from(j, j), plain, {n - j, width, n - j});
    for (std::size_t i = j; i < j + width; ++i) {
      std::fill_n(&P(i, i) + 1, j + width - i - 1, 0);
    }
  }
}

}  // namespace

Kernel find_cholesky(DType dtype, const Geometry& /*geometry*/) {
  return batched<factor, factor>(dtype);
}

Kernel find_cholesky_tangent(DType dtype, const Geometry& /*geometry*/) {
  return batched<tangent, tangent>(dtype);
}

Kernel find_cholesky_adjoint(DType dtype, const Geometry& /*geometry*/) {
  return batched<adjoint, adjoint>(dtype);
}

Kernel find_lower_product(DType dtype, const Geometry& /*geometry*/) {
  return batched<lower_product, lower_product>(dtype);
}

}  // namespace switchback::detail
