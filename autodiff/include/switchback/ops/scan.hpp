// Running totals and differences along one axis.
#pragma once

#include <switchback/ops/integers.hpp>
#include <switchback/tape/tensor.hpp>

namespace switchback {

Tensor cumsum(Tensor x, Integer axis);
Tensor cumprod(Tensor x, Integer axis);

/// Over all the elements in row-major order, as a vector.
Tensor cumsum(Tensor x);
Tensor cumprod(Tensor x);

/// x[i + 1] - x[i], taken `order` times.
Tensor diff(Tensor x, Integer order = 1, Integer axis = -1);

}  // namespace switchback
