#pragma once

#include <string_view>
#include <switchback/ops/shape.hpp>
#include <switchback/tape/blocks.hpp>

#include "ops/internal.hpp"

namespace switchback::detail {

/// The shape and the floating type of a function's outputs.
struct Form {
  explicit Form(const Tensor& outputs)
      : shape(outputs.shape()),
        dtype(is_floating(outputs.dtype()) ? outputs.dtype() : DType::float64) {}

  [[nodiscard]] Tensor ones() const { return broadcast(number(dtype, 1), shape); }

  Shape shape;
  DType dtype;
};

Blocks gradient(const BlockFunction& objective, const Blocks& x);

/// `ones` has the form of the function's outputs.
Tensor jvp_at(const BlockFunction& function, const Blocks& x, const Blocks& direction,
              const Tensor& ones);

bool has_nan(const Blocks& blocks);

/// The sum of all the `values`, each times its weight. Its gradient is a vector-Jacobian product.
Tensor weighted_sum(std::string_view operation, const Blocks& values, const Blocks& weights);

}  // namespace switchback::detail
