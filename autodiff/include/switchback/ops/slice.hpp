#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <switchback/ops/operand.hpp>

namespace switchback::detail {

/// What `view` does with one axis.
struct Slice {
  enum class Kind : std::uint8_t { range, index, new_axis, ellipsis };

  Kind kind = Kind::range;
  std::optional<std::int64_t> start = std::nullopt;
  std::optional<std::int64_t> stop = std::nullopt;
  std::int64_t step = 1;
};

Tensor slice(Tensor x, std::span<const Slice> slices);
Tensor update_slice(Tensor x, Operand values, std::span<const Slice> slices);

}  // namespace switchback::detail
