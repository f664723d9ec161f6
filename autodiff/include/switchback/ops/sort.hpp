// Ascending order along one axis, with NaN last.
#pragma once

#include <switchback/ops/integers.hpp>
#include <switchback/tape/tensor.hpp>

namespace switchback {

/// Equal elements share the gradient of their places equally.
Tensor sort(const Tensor& x, Integer axis = -1);

/// The int64 positions that sort `x`. Equal elements keep their order.
Tensor argsort(const Tensor& x, Integer axis = -1);

}  // namespace switchback
