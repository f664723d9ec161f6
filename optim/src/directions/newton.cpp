#include <algorithm>
#include <cmath>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/linalg.hpp>
#include <switchback/ops/matmul.hpp>
#include <switchback/ops/rounding.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>
#include <switchback/optim/methods.hpp>

#include "balanced_matrix.hpp"
#include "require.hpp"

namespace switchback {

namespace {

using detail::Vector;

/// Of a balanced matrix. It keeps a flat direction's step finite.
constexpr double least_eigenvalue = 1e-12;

Tensor solve_safely(const Tensor& H, const Tensor& g) {
  try {
    const Tensor L = cholesky(H);
    return solve_triangular(transpose(L), solve_triangular(L, g, Triangle::lower), Triangle::upper);
  } catch (const DomainError&) {
    const auto [values, vectors] = eigh(H);
    return matmul(vectors, matmul(g, vectors) / maximum(abs(values), least_eigenvalue));
  }
}

/// An element with no slope and no curvature stays where it is, and need not make H singular.
void fill_empty_rows(std::span<double> hessian, detail::View gradient, detail::View units) {
  const std::size_t size = gradient.size();
  for (std::size_t i = 0; i < size; ++i) {
    if (gradient[i] == 0 && detail::largest(hessian.subspan(i * size, size)) == 0) {
      hessian[i * size + i] = 1 / units[i] / units[i];
    }
  }
}

struct NewtonDirection {
  static constexpr bool unit_step = true;

  static void direction(const Iterate& at, std::span<double> p) {
    const std::size_t size = p.size();
    detail::require_dense_size("Newton", size, "Use NewtonCG.");
    Vector hessian(size * size);
    at.curvature->matrix(hessian);
    if (!(detail::largest(hessian) > 0)) {  // zero or not finite
      detail::scale(-1 / detail::norm(at.gradient), at.gradient, p);
      return;
    }
    const Vector units = detail::balancing_units(hessian, size);
    fill_empty_rows(hessian, at.gradient, units);
    const Tensor d = Tensor::borrow(units, {size});
    const Tensor g = Tensor::borrow(at.gradient, {size});
    const Tensor step = -d * solve_safely(detail::balanced(hessian, units), d * g);
    std::ranges::copy(step.elements<double>(), p.begin());
  }

  static void state(Archive& archive) { archive.match("method", "Newton"); }
};

}  // namespace

Newton::operator Method() const {
  return {NewtonDirection{}, step};
}

}  // namespace switchback
