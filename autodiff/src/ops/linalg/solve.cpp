#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/creation.hpp>
#include <switchback/ops/diagonal.hpp>
#include <switchback/ops/linalg.hpp>
#include <switchback/ops/shape.hpp>

#include "kernels/linalg/kernels.hpp"
#include "kernels/linalg/lu.hpp"
#include "ops/internal.hpp"
#include "ops/linalg/lu.hpp"
#include "ops/linalg/matrix_op.hpp"

namespace switchback {

namespace ops {
extern const Op solve;
extern const Op solve_triangular;
extern const Op read_triangle;
}  // namespace ops

namespace {

using detail::AdjointSide;
using detail::Backward;
using detail::batch_of;
using detail::transposed;

/// Solves for right-hand sides that have the batch of its matrices.
struct Solver {
  Tensor operator()(const Tensor& B) const {
    detail::OperandList operands{matrices, B};
    if (op->arity == 3) {
      operands[2] = factors;
    }
    return detail::record(*op, B.dtype(), B.shape(), std::move(operands), {.parameter = form});
  }

  const Op* op;
  Tensor matrices;
  Tensor factors = {};
  std::int64_t form = 0;
};

/// For A X = B: dB = A' \ G and dA = -dB X'.
Tensor pull_back(const Op& op, const Backward& at, std::size_t k) {
  const std::int64_t form = at.attributes.parameter;
  const Solver other_way{&op, at.operands[0], at.operands[2], form ^ detail::solve_transposed};
  Tensor part = other_way(at.adjoint);
  if (k == 1) {
    return part;
  }
  const Tensor& X = at.result;
  const bool is_vector = X.shape(-1) == 1;  // then the product is elementwise, and fuses
  if ((form & detail::solve_transposed) != 0) {
    return is_vector ? chain(transposed(-part), X)
                     : matrix_product(X, transposed(-part), AdjointSide::right);
  }
  return is_vector ? chain(-part, transposed(X))
                   : matrix_product(-part, transposed(X), AdjointSide::left);
}

std::optional<Tensor> pull_back_general(const Backward& at, std::size_t k) {
  return pull_back(ops::solve, at, k);
}

std::optional<Tensor> pull_back_triangular(const Backward& at, std::size_t k) {
  return pull_back(ops::solve_triangular, at, k);
}

std::optional<Tensor> pull_back_triangle(const Backward& at, std::size_t /*operand*/) {
  return at.attributes.parameter == detail::solve_upper ? triu(at.adjoint) : tril(at.adjoint);
}

/// The shape of the solution, where a vector counts as one column.
Shape solution_shape(std::string_view operation, const Shape& a, const Shape& b) {
  const auto refusal = [&](std::string_view reason) {
    return Error(fmt::format("{}: the shapes {} and {} do not fit. {}", operation, to_string(a),
                             to_string(b), reason));
  };
  const std::size_t n = a.back();
  if (b.empty() || b[batch_of(b).size()] != n) {
    throw refusal(
        fmt::format("The second must be a vector of {0} elements, or have {0} rows. For a batch of "
                    "vectors, pass expand_dims(b, -1).",
                    n));
  }
  std::optional<Shape> shape = broadcast_shapes(batch_of(a), batch_of(b));
  if (!shape) {
    throw refusal("The axes before the last two must be equal or 1.");
  }
  shape->push_back(n);
  shape->push_back(b.size() == 1 ? 1 : b.back());
  const std::size_t matrices = std::max<std::size_t>(1, element_count(batch_of(a)));
  if (element_count(*shape) / matrices > detail::max_matrix_elements) {
    throw refusal(fmt::format("One matrix can be solved for at most {} elements.",
                              detail::max_matrix_elements));
  }
  return std::move(*shape);
}

/// Right-hand sides that share a matrix become its columns, so no matrix is ever repeated.
Tensor solve_broadcast(const Solver& solver, const Tensor& B) {
  const Shape own = batch_of(solver.matrices.shape());
  const std::size_t rank = B.dimension() - 2;
  const std::size_t missing = rank - own.size();
  Shape order;
  Shape shared;
  std::size_t columns = B.shape(-1);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const bool is_shared = axis < missing || own[axis - missing] != B.shape()[axis];
    (is_shared ? shared : order).push_back(axis);
    columns *= is_shared ? B.shape()[axis] : 1;
  }
  order.push_back(rank);
  std::ranges::copy(shared, std::back_inserter(order));
  order.push_back(rank + 1);
  Shape back = order;
  for (std::size_t axis = 0; axis < order.size(); ++axis) {
    back[order[axis]] = axis;
  }
  const Tensor turned = transpose(B, order);
  const Shape folded = detail::with_batch_of(solver.matrices, {B.shape(-2), columns});
  return transpose(detail::reshaped(solver(detail::reshaped(turned, folded)), turned.shape()),
                   back);
}

Tensor solve_for(const Solver& solver, const Tensor& b, Shape shape) {
  const bool is_vector = b.dimension() == 1;
  const Tensor B =
      broadcast(cast(is_vector ? expand_dims(b, 1) : b, solver.matrices.dtype()), shape);
  Tensor X =
      batch_of(shape) == batch_of(solver.matrices.shape()) ? solver(B) : solve_broadcast(solver, B);
  if (is_vector) {
    shape.erase(shape.size() - 1);
  }
  return detail::reshaped(std::move(X), std::move(shape));
}

/// `A` in the wider of its type and that of `b`.
Tensor as_system(std::string_view operation, const Tensor& A, const Tensor& b) {
  return detail::as_square(operation, cast(A, detail::floating_type(A.dtype(), b.dtype())));
}

Tensor identity_like(const Tensor& A) {
  return broadcast(eye(A.shape(-1), A.dtype()), A.shape());
}

template <class T>
void require_invertible(std::string_view operation, const Tensor& A, std::size_t index,
                        const detail::LuFactors<T>& factors) {
  if (const std::optional<std::size_t> row = factors.lost_pivot()) {
    throw DomainError(fmt::format(
        "{}: {} is singular in {}: row {} is zero or a combination of the rows before it. "
        "Remove what is redundant, or add a small multiple of the identity.",
        operation, detail::name_of_matrix(A, index), to_string(A.dtype()), *row));
  }
  if (!factors.is_in_range()) {
    throw DomainError(
        fmt::format("{}: factoring {} leaves the range of {}. Scale its elements toward 1.",
                    operation, detail::name_of_matrix(A, index), to_string(A.dtype())));
  }
}

/// Throws unless the matrices can be inverted.
Solver general_solver(std::string_view operation, const Tensor& A) {
  const Tensor factors = detail::computed(detail::lu(A));
  detail::require_finite(operation, A);
  const std::size_t n = A.shape(-1);
  detail::inspect(operation, factors, [&](auto all) {
    for (std::size_t index = 0; index * n * n < A.size(); ++index) {
      require_invertible(operation, A, index, detail::LuFactors(&all[index * (n + 1) * n], n));
    }
  });
  return {&ops::solve, A, factors};
}

Solver triangular_solver(const Tensor& A, Triangle triangle) {
  const std::size_t n = A.shape(-1);
  detail::inspect("solve_triangular", A, [&](auto all) {
    for (std::size_t row = 0; row * n < all.size(); ++row) {
      if (all[row * n + row % n] == 0) {
        throw DomainError(
            fmt::format("solve_triangular: {0} is singular: the element ({1}, {1}) is 0. Keep the "
                        "diagonal away from 0.",
                        detail::name_of_matrix(A, row / n), row % n));
      }
    }
  });
  const std::int64_t form = triangle == Triangle::upper ? detail::solve_upper : 0;
  return {.op = &ops::solve_triangular,
          .matrices =
              detail::record(ops::read_triangle, A.dtype(), A.shape(), {A}, {.parameter = form}),
          .form = form};
}

}  // namespace

namespace ops {
using namespace detail;

constexpr Op lu = matrix_op("lu", 1, find_lu);
constexpr Op solve = matrix_op("solve", 3, find_solve, pull_back_general);
constexpr Op solve_triangular = with_cost(
    blas_solve_cost, matrix_op("solve_triangular", 2, find_solve_triangular, pull_back_triangular));

/// Marks a matrix of which one triangle is read, so that the other is not selected. It copies
/// nothing.
constexpr Op read_triangle{.name = "read_triangle",
                           .kind = OpKind::identity,
                           .flow = Flow::selects,
                           .pullback = pull_back_triangle};

const Registration registration{&lu, &solve, &solve_triangular, &read_triangle};

}  // namespace ops

Tensor detail::lu(const Tensor& A) {
  const std::size_t n = A.shape(-1);
  return record(ops::lu, A.dtype(), with_batch_of(A, {n + 1, n}), {A});
}

Tensor detail::inverse_transposed(const Tensor& A, const Tensor& factors) {
  return Solver{&ops::solve, A, factors, solve_transposed}(identity_like(A));
}

Tensor solve(Tensor A, Tensor b) {
  A = as_system("solve", A, b);
  Shape shape = solution_shape("solve", A.shape(), b.shape());
  return solve_for(general_solver("solve", A), b, std::move(shape));
}

Tensor solve_triangular(Tensor A, Tensor b, Triangle triangle) {
  A = as_system("solve_triangular", A, b);
  Shape shape = solution_shape("solve_triangular", A.shape(), b.shape());
  return solve_for(triangular_solver(A, triangle), b, std::move(shape));
}

Tensor inv(Tensor A) {
  A = detail::as_square("inv", std::move(A));
  return general_solver("inv", A)(identity_like(A));
}

}  // namespace switchback
