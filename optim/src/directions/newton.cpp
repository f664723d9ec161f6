#include <algorithm>
#include <cmath>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/diagonal.hpp>
#include <switchback/ops/linalg.hpp>
#include <switchback/ops/matmul.hpp>
#include <switchback/ops/rounding.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>
#include <switchback/optim/methods.hpp>

#include "balanced_matrix.hpp"
#include "directions/faces.hpp"
#include "require.hpp"

namespace switchback {

namespace {

using detail::Vector;
using detail::View;

/// Of a balanced matrix. It keeps a flat direction's step finite.
constexpr double least_eigenvalue = 1e-11;

Tensor as_vector(View elements) {
  return Tensor::borrow(elements, {elements.size()});
}

void write(const Tensor& vector, std::span<double> elements) {
  std::ranges::copy(vector.elements<double>(), elements.begin());
}

/// The Hessian in balanced units, made positive definite if it is not.
class ConvexModel {
 public:
  ConvexModel(Vector hessian, View gradient)
      : units_(detail::balancing_units(hessian, gradient.size())) {
    fill_empty_rows(hessian, gradient);
    matrix_ = detail::balanced(hessian, units_);
    try {
      factor_ = cholesky(matrix_);
    } catch (const DomainError&) {
      const auto [values, vectors] = eigh(matrix_);
      const Tensor sizes = maximum(abs(values), least_eigenvalue);
      matrix_ = matmul(vectors * sizes, transpose(vectors));
      factor_ = cholesky(matrix_);
    }
  }

  void times(View v, std::span<double> product) const {
    write(matmul(matrix_, as_vector(v) / as_vector(units_)) / as_vector(units_), product);
  }

  void solve(View gradient, std::span<double> move) const { solve_with(factor_, gradient, move); }

  void solve(View gradient, const std::vector<bool>& fixed, std::span<double> move) const {
    const Vector marks(fixed.begin(), fixed.end());
    const Tensor free = 1 - as_vector(marks);
    solve_with(cholesky(matrix_ * outer(free, free) + diag(1 - free)), gradient, move);
  }

 private:
  /// An element with no slope and no curvature stays where it is, and need not make H singular.
  void fill_empty_rows(std::span<double> hessian, View gradient) const {
    const std::size_t size = gradient.size();
    for (std::size_t i = 0; i < size; ++i) {
      if (gradient[i] == 0 && detail::largest(hessian.subspan(i * size, size)) == 0) {
        hessian[i * size + i] = 1 / units_[i] / units_[i];
      }
    }
  }

  void solve_with(const Tensor& L, View gradient, std::span<double> move) const {
    const Tensor half =
        solve_triangular(L, as_vector(units_) * as_vector(gradient), Triangle::lower);
    write(-as_vector(units_) * solve_triangular(transpose(L), half, Triangle::upper), move);
  }

  Vector units_;
  Tensor matrix_;
  Tensor factor_;
};

void newton_step(const Iterate& at, const ConvexModel& model, std::span<double> p) {
  if (at.walls == nullptr) {
    model.solve(at.gradient, p);
    return;
  }
  const auto times = [&](View v, std::span<double> product) { model.times(v, product); };
  const auto solve = [&](View /*p*/, View gradient, const std::vector<bool>& fixed,
                         std::span<double> move) { model.solve(gradient, fixed, move); };
  detail::descend_over_faces(at, {times, solve}, p);
}

struct NewtonDirection {
  static constexpr bool unit_step = true;

  static void direction(const Iterate& at, std::span<double> p) {
    detail::require_dense_size("Newton", p.size(), "Use NewtonCG.");
    Vector hessian(p.size() * p.size());
    at.curvature->matrix(hessian);
    detail::scale(-1 / detail::norm(at.gradient), at.gradient, p);
    if (!(detail::largest(hessian) > 0)) {  // zero or not finite
      return;
    }
    try {
      newton_step(at, ConvexModel(std::move(hessian), at.gradient), p);
    } catch (const DomainError&) {  // NOLINT(bugprone-empty-catch)
      // Rounding left the matrix singular. The search takes what p holds, or steepest descent.
    }
  }

  static void state(Archive& archive) { archive.match("method", "Newton"); }
};

}  // namespace

Newton::operator Method() const {
  return {NewtonDirection{}, step};
}

}  // namespace switchback
