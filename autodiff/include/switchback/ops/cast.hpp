#pragma once

#include <switchback/tape/tensor.hpp>

namespace switchback {

/// Converts the elements. To int64 it rounds toward zero and saturates, and NaN gives 0.
/// Gradients flow between float32 and float64.
Tensor cast(Tensor x, DType dtype);

template <Number T>
Tensor cast(Tensor x) {
  return cast(std::move(x), dtype_of<ElementFor<T>>);
}

}  // namespace switchback
