#include "ops/writing.hpp"

#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/shape.hpp>

namespace switchback::detail {

Tensor values_to_write(std::string_view operation, Operand values, const Tensor& x,
                       const Shape& part) {
  if (broadcast_shapes(values.tensor.shape(), part) != part) {
    throw Error(
        fmt::format("{}: values of shape {} do not fit a part of shape {}. Counting from the last "
                    "axis, each extent must be 1 or that of the part.",
                    operation, to_string(values.tensor.shape()), to_string(part)));
  }
  const bool adapts = values.is_number && is_floating(x.dtype());
  const DType dtype = adapts ? x.dtype() : std::max(x.dtype(), values.tensor.dtype());
  return broadcast(cast(std::move(values.tensor), dtype), part);
}

}  // namespace switchback::detail
