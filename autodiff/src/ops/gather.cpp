#include "ops/gather.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/shape.hpp>

#include "engine/fused_ops.hpp"
#include "kernels/indexed_rows.hpp"
#include "ops/internal.hpp"
#include "ops/window.hpp"
#include "tape/tape.hpp"

namespace switchback {

namespace ops {
using namespace detail;

constexpr Op gather{.name = "gather",
                    .kind = OpKind::gather,
                    .arity = 2,
                    .flow = Flow::selects,
                    .cost = 2,
                    .find_kernel = find_gather,
                    .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                      return scatter_rows(at.adjoint, at.operands[1], at.operands[0].shape());
                    }};

constexpr Op scatter{.name = "scatter",
                     .kind = OpKind::scatter,
                     .arity = 2,
                     .cost = 2,
                     .find_kernel = find_scatter,
                     .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                       return record(gather, at.adjoint.dtype(), at.operands[0].shape(),
                                     {at.adjoint, at.operands[1]});
                     }};

const Registration registration{&gather, &scatter};

// Only the engine makes this one, so it needs no pullback.
constexpr Op scatter_of_chains{.name = "scatter_of_chains",
                               .kind = OpKind::scatter,
                               .arity = 3,
                               .cost = 3,
                               .find_kernel = find_scatter_of_chains};

}  // namespace ops

namespace {

/// Indices never change, so each tensor of them is scanned once.
void require_in_range(const Tensor& indices, const Shape& table, std::size_t axis) {
  std::atomic<std::uint64_t>& checked = detail::node_of(indices).checked_rows;
  const std::uint64_t known = checked.load(std::memory_order_relaxed);
  if (known != 0 && known <= table[axis]) {
    return;
  }
  std::uint64_t needed = 0;
  for (const std::int64_t index : indices.elements<std::int64_t>()) {
    // -1 - index for a negative one, which cannot overflow.
    const auto position = static_cast<std::uint64_t>(index < 0 ? ~index : index);
    if (position >= table[axis]) {
      detail::refuse_index(index, table, axis);
    }
    needed = std::max(needed, position + 1);
  }
  checked.store(needed, std::memory_order_relaxed);
}

Tensor positions_of_true(std::string_view operation, const Tensor& mask, const Shape& table) {
  if (mask.shape() != Shape{table[0]}) {
    throw Error(
        fmt::format("{}: a bool mask of shape {} does not fit the shape {}. It needs one "
                    "element for each row; where chooses element by element.",
                    operation, to_string(mask.shape()), to_string(table)));
  }
  const std::span<const bool> flags = mask.elements<bool>();
  const auto count = static_cast<std::size_t>(std::ranges::count(flags, true));
  return Tensor::generate<std::int64_t>({count}, [&](std::span<std::int64_t> positions) {
    auto next = positions.begin();
    for (std::size_t row = 0; row < flags.size(); ++row) {
      if (flags[row]) {
        *next++ = static_cast<std::int64_t>(row);
      }
    }
  });
}

}  // namespace

void detail::require_rows(const Tensor& x) {
  if (x.dimension() == 0) {
    throw Error("indexing: a single number, of shape (), has no rows. Use it as it is.");
  }
}

void detail::require_indices(std::string_view operation, const Tensor& indices, const Shape& table,
                             std::size_t axis) {
  if (indices.dtype() != DType::int64) {
    throw Error(
        fmt::format("{}: the indices are {}, but must be int64. Use sb::cast<std::int64_t>.",
                    operation, to_string(indices.dtype())));
  }
  require_in_range(indices, table, axis);
}

Tensor detail::resolve_rows(std::string_view operation, const Tensor& table,
                            const Tensor& indices) {
  require_rows(table);
  if (indices.dtype() == DType::boolean) {
    return positions_of_true(operation, indices, table.shape());
  }
  require_indices(operation, indices, table.shape(), 0);
  return indices;
}

Shape detail::gathered_shape(const Shape& table, const Shape& indices) {
  Shape shape = indices;
  std::copy(table.begin() + 1, table.end(), std::back_inserter(shape));
  return shape;
}

Tensor detail::gather_rows(const Tensor& table, const Tensor& indices) {
  Tensor rows = record(ops::gather, table.dtype(), gathered_shape(table.shape(), {indices.size()}),
                       {table, flatten(indices)});
  return reshaped(std::move(rows), gathered_shape(table.shape(), indices.shape()));
}

Tensor detail::scatter_rows(Tensor values, const Tensor& indices, const Shape& table) {
  const Tensor rows = reshaped(std::move(values), gathered_shape(table, {indices.size()}));
  // Any number of the rows may meet in one target, and a long running sum in float32 drifts.
  constexpr std::size_t most_float32_terms = 1024;
  const bool widens = rows.dtype() == DType::float32 && indices.size() > most_float32_terms;
  const DType sums_in = widens ? DType::float64 : rows.dtype();
  return cast(record(ops::scatter, sums_in, table, {cast(rows, sums_in), flatten(indices)}),
              rows.dtype());
}

/// Gathers by row-major position.
Tensor detail::gather_along(const Tensor& x, Tensor indices, std::size_t axis) {
  Tensor positions = std::move(indices);
  Tensor line_starts = 0;
  std::size_t stride = 1;
  for (std::size_t other = x.dimension(); other-- > 0;) {
    const std::size_t extent = x.shape()[other];
    if (other != axis) {
      Shape column = Shape::repeat(x.dimension() - other, 1);
      column[0] = extent;
      line_starts += reshaped(iota(0, extent), std::move(column)) * stride;
    } else if (stride != 1) {
      positions *= stride;
    }
    stride *= extent;
  }
  return gather_rows(flatten(x), x.dimension() == 1 ? positions : positions + line_starts);
}

Tensor Tensor::operator[](const Tensor& indices) const {
  return detail::gather_rows(*this, detail::resolve_rows("indexing", *this, indices));
}

}  // namespace switchback
