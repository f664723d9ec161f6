#pragma once

#include <string_view>
#include <switchback/tape/blocks.hpp>

namespace switchback::detail {

/// The sum of all the `values`, each times its weight. Its gradient is a vector-Jacobian product.
Tensor weighted_sum(std::string_view operation, const Blocks& values, const Blocks& weights);

}  // namespace switchback::detail
