#include "ops/linalg/matrix_op.hpp"

#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <vector>

#include "kernels/linalg/batch.hpp"
#include "ops/internal.hpp"
#include "tape/evaluate.hpp"

namespace switchback::detail {
namespace {

template <class T>
std::vector<double> allowances(std::span<const T> matrix, std::size_t n, SymmetryScale scale) {
  if (scale == SymmetryScale::diagonal) {
    return diagonal_allowances<T>({matrix.data(), n}, n);
  }
  const auto size = [](T x) { return std::abs(x); };
  std::vector<double> result(n, root_allowance(std::ranges::max(matrix, {}, size)));
  return result;
}

template <class T>
[[noreturn]] void refuse_unsymmetric(std::string_view operation, const std::string& name,
                                     Block<const T> A, std::size_t i, std::size_t j) {
  throw DomainError(fmt::format(
      "{0}: {1} is not symmetric: the element ({2}, {3}) is {4:.6g}, but ({3}, {2}) is {5:.6g}. "
      "Fill both triangles, or pass (A + transpose(A)) / 2.",
      operation, name, i, j, A(i, j), A(j, i)));
}

}  // namespace

double epsilon_of(DType dtype) {
  return dtype == DType::float32 ? std::numeric_limits<float>::epsilon()
                                 : std::numeric_limits<double>::epsilon();
}

Geometry describe_batch(const PerArray<Shape>& shapes, const Attributes& attributes) {
  const Shape& first = shapes[1];
  Geometry geometry{.width = first.back(),
                    .rows = element_count(batch_of(first)),
                    .depth = first[first.size() - 2],
                    .parameter = attributes.parameter};
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    const std::size_t count = element_count(shapes[k]);
    geometry.row_stride[k] = static_cast<std::ptrdiff_t>(count / geometry.rows);
  }
  return geometry;
}

Shape with_batch_of(const Tensor& matrices, const Shape& extents) {
  Shape shape = batch_of(matrices.shape());
  std::ranges::copy(extents, std::back_inserter(shape));
  return shape;
}

Tensor per_matrix(Tensor numbers) {
  Shape shape = numbers.shape();
  shape.push_back(1);
  shape.push_back(1);
  return reshaped(std::move(numbers), std::move(shape));
}

Tensor as_matrices(std::string_view operation, Tensor x, std::size_t limit) {
  if (x.dimension() < 2) {
    throw Error(fmt::format("{}: the shape {} is not that of a matrix. It needs two axes or more.",
                            operation, to_string(x.shape())));
  }
  if (element_count({x.shape(-2), x.shape(-1)}) > limit) {
    throw Error(
        fmt::format("{}: the shape {} is too large for LAPACK. A matrix may have {} elements.",
                    operation, to_string(x.shape()), limit));
  }
  const DType dtype = floating_type(x.dtype());
  return cast(std::move(x), dtype);
}

Tensor as_square(std::string_view operation, Tensor x, std::size_t limit) {
  if (x.dimension() < 2 || x.shape(-1) != x.shape(-2)) {
    throw Error(fmt::format(
        "{}: the shape {} is not that of a square matrix. It must end in two equal extents.",
        operation, to_string(x.shape())));
  }
  return as_matrices(operation, std::move(x), limit);
}

Tensor computed(Tensor factors) {
  evaluate(node_of(factors));
  return factors;
}

std::string name_of_matrix(const Tensor& matrices, std::size_t index) {
  Shape position = batch_of(matrices.shape());
  if (position.empty()) {
    return "the matrix";
  }
  for (std::size_t axis = position.size(); axis-- > 0;) {
    const std::size_t extent = position[axis];
    position[axis] = index % extent;
    index /= extent;
  }
  return fmt::format("the matrix at {} in the batch", to_string(position));
}

void require_finite(std::string_view operation, const Tensor& matrices) {
  inspect(operation, matrices, [&](auto all) {
    const auto found = std::ranges::find_if(all, [](auto x) { return !std::isfinite(x); });
    if (found == all.end()) {
      return;
    }
    const auto position = static_cast<std::size_t>(found - all.begin());
    const std::size_t row = position / matrices.shape(-1);
    throw DomainError(fmt::format(
        "{}: the element ({}, {}) of {} is {}, but all must be finite. Look for an overflow or a "
        "NaN in what it is computed from.",
        operation, row % matrices.shape(-2), position % matrices.shape(-1),
        name_of_matrix(matrices, row / matrices.shape(-2)), *found));
  });
}

void require_symmetric(std::string_view operation, const Tensor& matrices, SymmetryScale scale) {
  const std::size_t n = matrices.shape(-1);
  inspect(operation, matrices, [&]<class T>(std::span<const T> all) {
    for (std::size_t first = 0; first < all.size(); first += n * n) {
      const Block<const T> A{&all[first], n};
      const std::vector<double> allowed = allowances(all.subspan(first, n * n), n, scale);
      each_in_lower_triangle(n, [&](std::size_t i, std::size_t j) {
        if (!mirrors(A, i, j, allowed)) {
          require_finite(operation, matrices);
          refuse_unsymmetric(operation, name_of_matrix(matrices, first / (n * n)), A, i, j);
        }
      });
    }
  });
}

}  // namespace switchback::detail
