#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/indexing.hpp>
#include <switchback/ops/selection.hpp>

#include "ops/axes.hpp"
#include "ops/gather.hpp"
#include "ops/internal.hpp"
#include "ops/writing.hpp"

namespace switchback {
namespace {

bool fits_beside_axis(Shape x, Shape indices, std::size_t axis) {
  if (x.size() != indices.size()) {
    return false;
  }
  x.erase(axis);
  indices.erase(axis);
  return broadcast_shapes(x, indices).has_value();
}

/// For each of `rows` rows, the position of the last index that names it, or -1.
Tensor last_writers(const Tensor& indices, std::size_t rows) {
  return Tensor::generate<std::int64_t>({rows}, [&](std::span<std::int64_t> writers) {
    std::ranges::fill(writers, -1);
    std::int64_t position = 0;
    for (const std::int64_t index : indices.elements<std::int64_t>()) {
      writers[static_cast<std::size_t>(index) + (index < 0 ? rows : 0)] = position++;
    }
  });
}

}  // namespace

Tensor take_along_axis(const Tensor& x, const Tensor& indices, Integer axis) {
  const Shape& shape = x.shape();
  const std::size_t along =
      detail::resolve_axis("take_along_axis", axis.value, shape, shape.size());
  if (!fits_beside_axis(shape, indices.shape(), along)) {
    throw Error(
        fmt::format("take_along_axis: indices of shape {} do not fit the shape {}. They need as "
                    "many axes, and all but axis {} must broadcast; expand_dims adds an axis.",
                    to_string(indices.shape()), to_string(shape), along));
  }
  detail::require_indices("take_along_axis", indices, shape, along);
  return detail::gather_along(x, where(indices < 0, indices + shape[along], indices), along);
}

Tensor scatter_add(Tensor x, const Tensor& indices, detail::Operand values) {
  const Tensor rows = detail::resolve_rows("scatter_add", x, indices);
  Tensor terms = detail::values_to_write("scatter_add", std::move(values), x,
                                         detail::gathered_shape(x.shape(), rows.shape()));
  Tensor added = detail::scatter_rows(detail::as_numeric(std::move(terms)), rows, x.shape());
  return std::move(x) + std::move(added);
}

Tensor update(Tensor x, detail::Operand values, const Tensor& indices) {
  const Tensor rows = detail::resolve_rows("update", x, indices);
  const Tensor written = detail::values_to_write("update", std::move(values), x,
                                                 detail::gathered_shape(x.shape(), rows.shape()));
  if (rows.size() == 0) {
    return cast(std::move(x), written.dtype());
  }
  const Tensor writers = last_writers(rows, x.shape(0));
  const Tensor table = detail::reshaped(written, detail::gathered_shape(x.shape(), {rows.size()}));
  Shape column = Shape::repeat(x.dimension(), 1);
  column[0] = x.shape(0);
  return where(detail::reshaped(writers, std::move(column)) >= 0,
               detail::gather_rows(table, writers), std::move(x));
}

}  // namespace switchback
