// Linear least squares by orthogonal factorizations, which do not square the condition number.
#pragma once

#include <functional>

#include "vectors.hpp"

namespace switchback::detail {

/// In column-major order, as LAPACK has it.
class Matrix {
 public:
  Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), elements_(rows * columns) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] View elements() const { return elements_; }
  [[nodiscard]] double* data() { return elements_.data(); }
  [[nodiscard]] View column(std::size_t j) const { return elements().subspan(j * rows_, rows_); }
  std::span<double> column(std::size_t j) { return std::span(elements_).subspan(j * rows_, rows_); }

 private:
  std::size_t rows_;
  std::size_t columns_;
  Vector elements_;
};

// Below, a `system` is [A b], for the problem of making |A p + b| small. Its square triangular
// factor R has the same |A p + b| at every p, and so can stand in for it.

/// The factor of a system that is never held whole: `fill(first, tile)` writes the rows from
/// `first` on.
Matrix triangular_factor(std::size_t rows, std::size_t columns,
                         const std::function<void(std::size_t first, Matrix& tile)>& fill);

/// The factor for |A p + b|^2 + damping |p|^2, from that of the system.
Matrix damped_factor(Matrix factor, double damping);

/// The best p, from a factor of full rank.
Vector best_step(const Matrix& factor);

/// Replaces v with the solution of R' w = v, where R is the part of the factor that belongs to A.
void solve_transposed(const Matrix& factor, std::span<double> v);

/// The best p, at any rank. Of equally good ones it is the shortest, in units that give each column
/// the same length.
Vector shortest_best_step(Matrix factor);

}  // namespace switchback::detail
