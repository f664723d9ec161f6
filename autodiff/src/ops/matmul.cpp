#include "ops/matmul.hpp"

#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/matmul.hpp>
#include <switchback/ops/shape.hpp>

#include "kernels/matmul.hpp"
#include "ops/internal.hpp"
#include "tape/tape.hpp"

namespace switchback {
namespace {

using detail::AdjointSide;
using detail::batch_of;
using detail::matrix_product;
using detail::transposed;

/// For C = A B: dA = G B', dB = A' G.
std::optional<Tensor> pull_back_product(const detail::Backward& at, std::size_t k) {
  const Tensor& a = at.operands[0];
  const Tensor& b = at.operands[1];
  if (a.dimension() == 1 && b.dimension() == 1) {
    return chain(at.adjoint, k == 0 ? b : a);
  }
  if (k == 0 && a.dimension() == 1 && b.dimension() == 2) {
    return matrix_product(b, at.adjoint, AdjointSide::right);
  }
  if (k == 1 && b.dimension() == 1 && a.dimension() == 2) {
    return matrix_product(at.adjoint, a, AdjointSide::left);
  }
  Tensor g = b.dimension() == 1 ? expand_dims(at.adjoint, -1) : at.adjoint;
  g = a.dimension() == 1 ? expand_dims(g, -2) : g;
  if (k == 0) {
    return matrix_product(g, b.dimension() == 1 ? expand_dims(b, 0) : transposed(b),
                          AdjointSide::left);
  }
  const Tensor part =
      matrix_product(a.dimension() == 1 ? expand_dims(a, 1) : transposed(a), g, AdjointSide::right);
  return b.dimension() == 1 ? transposed(part) : part;
}

}  // namespace

namespace ops {
using namespace detail;

constexpr Op matmul{.name = "matmul",
                    .kind = OpKind::matmul,
                    .arity = 2,
                    .flow = Flow::mixes,
                    .fetches = true,
                    .find_kernel = find_matmul,
                    .pullback = pull_back_product};

const Registration registration{&matmul};

}  // namespace ops

namespace {

[[noreturn, gnu::noinline]] void refuse(const Shape& a, const Shape& b, std::string_view reason) {
  throw Error(fmt::format("matmul: the shapes {} and {} do not fit. {}", to_string(a), to_string(b),
                          reason));
}

Shape product_shape(const Shape& a, const Shape& b) {
  if (a.empty() || b.empty()) {
    refuse(a, b, "Use * to multiply by a single number.");
  }
  const std::size_t b_rows = b.size() == 1 ? b[0] : b[b.size() - 2];
  if (a.back() != b_rows) {
    refuse(a, b,
           fmt::format("The first has {} columns, so the second needs as many rows, not {}.",
                       a.back(), b_rows));
  }
  std::optional<Shape> shape(std::in_place);
  if (std::max(a.size(), b.size()) > 2) {
    shape = broadcast_shapes(batch_of(a), batch_of(b));
  }
  if (!shape) {
    refuse(a, b, "The axes before the last two must be equal or 1.");
  }
  if (a.size() > 1) {
    shape->push_back(a[a.size() - 2]);
  }
  if (b.size() > 1) {
    shape->push_back(b.back());
  }
  return std::move(*shape);
}

}  // namespace

Tensor detail::transposed(Tensor matrices) {
  const std::size_t rank = matrices.dimension();
  return swap_axes(std::move(matrices), rank - 2, rank - 1);
}

Shape detail::batch_of(const Shape& shape) {
  return std::span(shape.data(), shape.size() - std::min<std::size_t>(shape.size(), 2));
}

Tensor detail::matrix_product(Tensor a, Tensor b, AdjointSide side) {
  const Node& left = node_of(a);
  const Node& right = node_of(b);
  const Shape shape = product_shape(left.shape, right.shape);
  const DType dtype = floating_type(left.dtype, right.dtype);
  if (left.dtype != dtype || right.dtype != dtype) {
    a = cast(std::move(a), dtype);
    b = cast(std::move(b), dtype);
  }
  return detail::record(ops::matmul, dtype, shape, {std::move(a), std::move(b)},
                        {.parameter = static_cast<std::int64_t>(side)});
}

Tensor matmul(Tensor a, Tensor b) {
  return matrix_product(std::move(a), std::move(b), AdjointSide::none);
}

}  // namespace switchback
