#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>

#include "kernels/transfer.hpp"
#include "ops/internal.hpp"
#include "tape/tape.hpp"

namespace switchback {

namespace ops {
using namespace detail;

extern const Op scatter;

constexpr Op gather{.name = "gather",
                    .kind = OpKind::gather,
                    .arity = 2,
                    .flow = Flow::selects,
                    .cost = 2,
                    .find_kernel = find_gather,
                    .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                      return record(scatter, at.adjoint.dtype(), at.operands[0].shape(),
                                    {at.adjoint, at.operands[1]});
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

}  // namespace ops

namespace {

/// Indices never change, so each tensor of them is scanned once.
void require_in_range(const Tensor& indices, const Shape& table) {
  std::atomic<std::uint64_t>& checked = detail::node_of(indices).checked_rows;
  const std::uint64_t known = checked.load(std::memory_order_relaxed);
  if (known != 0 && known <= table[0]) {
    return;
  }
  std::uint64_t needed = 0;
  for (const std::int64_t index : indices.elements<std::int64_t>()) {
    // -1 - index for a negative one, which cannot overflow.
    const auto position = static_cast<std::uint64_t>(index < 0 ? ~index : index);
    if (position >= table[0]) {
      detail::refuse_index(index, table, 0);
    }
    needed = std::max(needed, position + 1);
  }
  checked.store(needed, std::memory_order_relaxed);
}

Tensor positions_of_true(const Tensor& mask, const Shape& table) {
  if (mask.shape() != Shape{table[0]}) {
    throw Error(
        fmt::format("indexing: a bool mask of shape {} does not fit the shape {}. It needs one "
                    "element for each row; where chooses element by element.",
                    to_string(mask.shape()), to_string(table)));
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

Tensor gather_rows(const Tensor& table, const Tensor& indices) {
  require_in_range(indices, table.shape());
  Shape rows = table.shape();
  rows[0] = indices.size();
  Shape shape = indices.shape();
  std::for_each(rows.begin() + 1, rows.end(), [&](std::size_t extent) { shape.push_back(extent); });
  return detail::reshaped(detail::record(ops::gather, table.dtype(), std::move(rows),
                                         {table, detail::reshaped(indices, {indices.size()})}),
                          std::move(shape));
}

}  // namespace

void detail::require_rows(const Tensor& x) {
  if (x.dimension() == 0) {
    throw Error("indexing: a single number, of shape (), has no rows. Use it as it is.");
  }
}

Tensor Tensor::operator[](const Tensor& indices) const {
  detail::require_rows(*this);
  if (is_floating(indices.dtype())) {
    throw Error(fmt::format(
        "indexing: the indices are {}, but must be int64 or bool. Use sb::cast<std::int64_t>.",
        to_string(indices.dtype())));
  }
  const bool is_mask = indices.dtype() == DType::boolean;
  return gather_rows(*this, is_mask ? positions_of_true(indices, shape()) : indices);
}

}  // namespace switchback
