#pragma once

#include <switchback/tape/tensor.hpp>

namespace switchback {

/// The matrix product, as in NumPy: a vector is a row on the left and a column on the right, and
/// axes before the last two are a batch, which broadcasts. Integers give float64.
Tensor matmul(Tensor a, Tensor b);

}  // namespace switchback
