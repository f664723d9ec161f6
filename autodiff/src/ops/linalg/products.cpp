#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/diagonal.hpp>
#include <switchback/ops/linalg.hpp>
#include <switchback/ops/matmul.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/shape.hpp>

#include "ops/matmul.hpp"

namespace switchback {
namespace {

[[noreturn]] void refuse(std::string_view operation, const Tensor& a, const Tensor& b,
                         std::string_view reason) {
  throw Error(fmt::format("{}: the shapes {} and {} do not fit. {}", operation,
                          to_string(a.shape()), to_string(b.shape()), reason));
}

Shape without_last(const Shape& shape) {
  return std::span(shape.data(), shape.size() - 1);
}

}  // namespace

Tensor dot(Tensor a, Tensor b) {
  if (a.dimension() == 0 || b.dimension() == 0) {
    return cast(a, detail::floating_type(a.dtype(), b.dtype())) * b;
  }
  // Here NumPy's dot pairs every matrix with every other, which is seldom what is meant.
  if (a.dimension() > 1 && b.dimension() > 2) {
    refuse("dot", a, b, "Use matmul for a batch of products, or einsum to name the axes.");
  }
  if (a.shape(-1) != b.shape(b.dimension() == 1 ? -1 : -2)) {
    refuse("dot", a, b, "The last axis of the first must be as long as a column of the second.");
  }
  return matmul(std::move(a), std::move(b));
}

Tensor outer(Tensor a, Tensor b) {
  if (a.dimension() == 0 || b.dimension() == 0) {
    refuse("outer", a, b, "Use * to multiply by a single number.");
  }
  if (!broadcast_shapes(without_last(a.shape()), without_last(b.shape()))) {
    refuse("outer", a, b, "The axes before the last must be equal or 1.");
  }
  return expand_dims(cast(a, detail::floating_type(a.dtype(), b.dtype())), -1) * expand_dims(b, -2);
}

Tensor trace(Tensor matrix) {
  if (matrix.dimension() < 2) {
    throw Error(
        fmt::format("trace: the shape {} is not that of a matrix. It needs two axes or more.",
                    to_string(matrix.shape())));
  }
  return sum(cast(diagonal(matrix), detail::floating_type(matrix.dtype())), -1);
}

}  // namespace switchback
