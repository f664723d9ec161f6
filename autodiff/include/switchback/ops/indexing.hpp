// Reading and writing by int64 indices. A negative one counts from the end, and one out of range
// throws at once.
#pragma once

#include <switchback/ops/integers.hpp>
#include <switchback/ops/operand.hpp>

namespace switchback {

/// result[i, j, k] = x[i, indices[i, j, k], k] for axis 1. The other axes broadcast.
Tensor take_along_axis(const Tensor& x, const Tensor& indices, Integer axis = -1);

/// `x` with `values` added to the rows `x[indices]`. Repeats add up.
Tensor scatter_add(Tensor x, const Tensor& indices, detail::Operand values);

/// `x` with `values` in place of the rows `x[indices]`. Of several writes to a row the last one
/// stays, and only it has a gradient.
Tensor update(Tensor x, detail::Operand values, const Tensor& indices);

}  // namespace switchback
