#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/creation.hpp>
#include <switchback/ops/diagonal.hpp>
#include <switchback/ops/selection.hpp>

#include "ops/axes.hpp"
#include "ops/internal.hpp"
#include "ops/window.hpp"

namespace switchback {
namespace {

/// One diagonal of a matrix.
class Diagonal {
 public:
  Diagonal(std::size_t rows, std::size_t columns, Integer offset) {
    element_count({rows, columns});  // refuses a matrix whose positions would overflow
    rows_ = static_cast<std::int64_t>(rows);
    columns_ = static_cast<std::int64_t>(columns);
    offset_ = std::clamp(offset.value, -rows_, columns_);
  }

  /// Its place among the row-major elements.
  [[nodiscard]] detail::Window window() const {
    const std::int64_t row = std::max<std::int64_t>(-offset_, 0);
    const std::int64_t column = std::max<std::int64_t>(offset_, 0);
    const std::int64_t count = std::min(rows_ - row, columns_ - column);
    return {count == 0 ? 0 : row * columns_ + column, columns_ + 1,
            static_cast<std::size_t>(count)};
  }

  /// Whether each element's column stands in `relation` to the column that the diagonal has in
  /// that row. It counts in `dtype` where that is exact, so that the mask needs no conversion.
  [[nodiscard]] Tensor mask(const Op& relation, DType dtype) const {
    const bool is_exact = dtype != DType::float32 || rows_ + columns_ < 1 << 24;
    const DType counts_in = is_exact ? std::max(dtype, DType::int64) : DType::int64;
    const auto rows = static_cast<std::size_t>(rows_);
    const Tensor own = detail::iota(detail::number(counts_in, static_cast<double>(offset_)), rows);
    const Tensor columns =
        detail::iota(detail::number(counts_in, 0), static_cast<std::size_t>(columns_));
    return detail::apply(relation, columns, detail::reshaped(own, {rows, 1}));
  }

 private:
  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t offset_;
};

Diagonal diagonal_of(std::string_view operation, const Tensor& x, Integer offset) {
  if (x.dimension() < 2) {
    throw Error(fmt::format(
        "{}: the shape {} is not that of a matrix. It needs two axes or more; diag makes a matrix "
        "of a vector.",
        operation, to_string(x.shape())));
  }
  return {x.shape(-2), x.shape(-1), offset};
}

Tensor triangle(std::string_view operation, const Op& relation, Tensor x, Integer offset) {
  const DType dtype = x.dtype();
  Tensor is_inside = diagonal_of(operation, x, offset).mask(relation, dtype);
  return where(std::move(is_inside), std::move(x), detail::number(dtype, 0));
}

}  // namespace

Tensor eye(Integer size, DType dtype) {
  return eye(size, size, 0, dtype);
}

Tensor eye(Integer rows, Integer columns, Integer offset, DType dtype) {
  const Diagonal line(detail::resolve_count("eye", "the number of rows", rows),
                      detail::resolve_count("eye", "the number of columns", columns), offset);
  return cast(line.mask(ops::equal, dtype), dtype);
}

Tensor diagonal(Tensor x, Integer offset) {
  const detail::Window window = diagonal_of("diagonal", x, offset).window();
  Shape flat = x.shape();
  flat.erase(flat.size() - 1);
  flat.back() *= x.shape(-1);
  return detail::cut(detail::reshaped(std::move(x), flat), flat.size() - 1, window);
}

Tensor diag_embed(Tensor x, Integer offset) {
  constexpr std::int64_t max_offset = std::int64_t{1} << 56;
  Shape shape = x.shape();
  const std::size_t axis = detail::resolve_axis("diag_embed", -1, shape, shape.size());
  shape[axis] +=
      static_cast<std::size_t>(std::abs(std::clamp(offset.value, -max_offset, max_offset)));
  const std::size_t size = shape[axis];
  const detail::Window window = Diagonal(size, size, offset).window();
  shape.push_back(size);
  return detail::reshaped(detail::embed(std::move(x), axis, window, size * size), std::move(shape));
}

Tensor diag(Tensor x, Integer offset) {
  if (x.dimension() != 1 && x.dimension() != 2) {
    throw Error(
        fmt::format("diag: the shape {} is not that of a vector or a matrix. For batches, "
                    "diag_embed makes diagonal matrices and diagonal reads them.",
                    to_string(x.shape())));
  }
  return x.dimension() == 1 ? diag_embed(std::move(x), offset) : diagonal(std::move(x), offset);
}

Tensor tril(Tensor x, Integer offset) {
  return triangle("tril", ops::less_equal, std::move(x), offset);
}

Tensor triu(Tensor x, Integer offset) {
  return triangle("triu", ops::greater_equal, std::move(x), offset);
}

}  // namespace switchback
