#pragma once

#include <cstddef>
#include <switchback/tape/tensor.hpp>

namespace switchback {

/// Adds a last axis of extent `classes`, with 1 at each int64 label's position and 0 elsewhere.
Tensor one_hot(const Tensor& labels, std::size_t classes, DType dtype = DType::float64);

}  // namespace switchback
