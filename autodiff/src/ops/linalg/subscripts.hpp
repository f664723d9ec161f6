// Reads the notation of einsum.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <switchback/tape/tensor.hpp>
#include <vector>

namespace switchback::detail {

/// A letter's ASCII code, or a number below those for an axis that "..." stands for.
using Label = std::uint8_t;
using Labels = SmallVector<Label>;
inline constexpr std::size_t label_count = 128;

/// A label for every axis.
struct Subscripts {
  std::vector<Labels> operands;
  Labels result;
  std::array<std::size_t, label_count> extents;
};

/// Throws unless `text` is well formed and fits the shapes of `operands`.
Subscripts read_subscripts(std::string_view text, std::span<const Tensor> operands);

}  // namespace switchback::detail
