#include "least_squares/qr.hpp"

#include <algorithm>

// Fortran's calling convention, which every LAPACK has: each character's length comes last.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dtpqrt_(const int* m, const int* n, const int* l, const int* nb, double* a, const int* lda,
             double* b, const int* ldb, double* t, const int* ldt, double* work, int* info);
void dtrsv_(const char* uplo, const char* trans, const char* diag, const int* n, const double* a,
            const int* lda, double* x, const int* incx, std::size_t, std::size_t, std::size_t);
void dgelsy_(const int* m, const int* n, const int* nrhs, double* a, const int* lda, double* b,
             const int* ldb, int* jpvt, const double* rcond, int* rank, double* work,
             const int* lwork, int* info);
}
// NOLINTEND(readability-identifier-naming)

namespace switchback::detail {

namespace {

constexpr int one = 1;

/// The number of parameters is limited, and rows come in tiles.
int to_int(std::size_t size) {
  return static_cast<int>(size);
}

enum class Form : bool { full, upper_triangular };

/// Makes `factor` that of itself with `rows` below, which it destroys.
void absorb(Matrix& factor, Matrix& rows, Form form) {
  constexpr std::size_t widest_block = 32;
  const std::size_t block = std::min(factor.columns(), widest_block);
  Vector reflectors(block * factor.columns());
  Vector work(reflectors.size());
  const int m = to_int(rows.rows());
  const int n = to_int(factor.columns());
  const int triangular_rows = form == Form::upper_triangular ? m : 0;
  const int width = to_int(block);
  int info = 0;
  dtpqrt_(&m, &n, &triangular_rows, &width, factor.data(), &n, rows.data(), &m, reflectors.data(),
          &width, work.data(), &info);
}

void solve_triangular(const Matrix& factor, const char* transposed, std::span<double> v) {
  const int n = to_int(v.size());
  const int stride = to_int(factor.rows());
  dtrsv_("U", transposed, "N", &n, factor.elements().data(), &stride, v.data(), &one, 1, 1, 1);
}

Vector negated_right_side(const Matrix& factor) {
  Vector side(factor.columns() - 1);
  scale(-1, factor.column(side.size()), side);
  return side;
}

}  // namespace

Matrix triangular_factor(std::size_t rows, std::size_t columns,
                         const std::function<void(std::size_t first, Matrix& tile)>& fill) {
  // A narrow tile stays in the nearest cache, and is too small to wake the threads of the BLAS.
  const std::size_t tile_rows = std::max<std::size_t>(4096 / columns, 256);
  Matrix factor(columns, columns);
  Matrix tile(std::min(rows, tile_rows), columns);
  for (std::size_t first = 0; first < rows; first += tile_rows) {
    if (rows - first < tile.rows()) {
      tile = Matrix(rows - first, columns);
    }
    fill(first, tile);
    absorb(factor, tile, Form::full);
  }
  return factor;
}

Matrix damped_factor(Matrix factor, double damping) {
  Matrix diagonal(factor.rows(), factor.columns());
  for (std::size_t j = 0; j + 1 < factor.columns(); ++j) {
    diagonal.column(j)[j] = std::sqrt(damping);
  }
  absorb(factor, diagonal, Form::upper_triangular);
  return factor;
}

Vector best_step(const Matrix& factor) {
  Vector step = negated_right_side(factor);
  solve_triangular(factor, "N", step);
  return step;
}

void solve_transposed(const Matrix& factor, std::span<double> v) {
  solve_triangular(factor, "T", v);
}

Vector shortest_best_step(Matrix factor) {
  Vector step = negated_right_side(factor);
  if (step.empty()) {
    return step;
  }
  Vector units(step.size());
  for (std::size_t j = 0; j < step.size(); ++j) {
    const double length = norm(factor.column(j));
    units[j] = std::isnormal(length) ? 1 / length : 0;
    scale(units[j], factor.column(j), factor.column(j));
  }
  const int n = to_int(step.size());
  const int stride = to_int(factor.rows());
  const double rounding = 8 * std::numeric_limits<double>::epsilon() * std::sqrt(n);
  std::vector<int> pivots(step.size());
  Vector work(66 * (step.size() + 1));  // for blocks of up to 64 columns
  const int work_size = to_int(work.size());
  int rank = 0;
  int info = 0;
  dgelsy_(&n, &n, &one, factor.data(), &stride, step.data(), &n, pivots.data(), &rounding, &rank,
          work.data(), &work_size, &info);
  std::ranges::transform(step, units, step.begin(), std::multiplies());
  return step;
}

}  // namespace switchback::detail
