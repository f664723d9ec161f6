// What operations that put values into a tensor do with them first.
#pragma once

#include <string_view>
#include <switchback/ops/operand.hpp>

namespace switchback::detail {

/// `values` repeated to fill the shape `part`, in the type that they have in common with `x`.
Tensor values_to_write(std::string_view operation, Operand values, const Tensor& x,
                       const Shape& part);

}  // namespace switchback::detail
