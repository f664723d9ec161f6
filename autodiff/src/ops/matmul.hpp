// The parts of matmul that the rest of the linear algebra shares.
#pragma once

#include <cstdint>
#include <switchback/tape/tensor.hpp>

namespace switchback::detail {

/// Which operand of a product is an adjoint, whose zeros win over inf and NaN in the other.
enum class AdjointSide : std::uint8_t { none, left, right };

Tensor matrix_product(Tensor a, Tensor b, AdjointSide side);

/// Swaps the last two axes.
Tensor transposed(Tensor matrices);

/// The axes before the last two.
Shape batch_of(const Shape& shape);

/// The type that linear algebra computes in: the wider one, or float64 for integers.
constexpr DType floating_type(DType a, DType b = DType::boolean) {
  const DType wider = a < b ? b : a;
  return is_floating(wider) ? wider : DType::float64;
}

}  // namespace switchback::detail
