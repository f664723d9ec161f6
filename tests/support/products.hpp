// Matrix products that can be compared exactly.
#pragma once

#include "support/tensors.hpp"

namespace support {

/// Small whole numbers, whose sums of products are exact in any order.
inline Tensor whole_numbers(sb::Random& random, const sb::Shape& shape, sb::DType dtype) {
  return cast(floor(8 * random.uniform(shape)), dtype);
}

inline Array product_by_hand(const Array& a, const Array& b) {
  Array product = xt::zeros<double>({a.shape(0), b.shape(1)});
  for (std::size_t i = 0; i < a.shape(0); ++i) {
    for (std::size_t j = 0; j < b.shape(1); ++j) {
      for (std::size_t k = 0; k < a.shape(1); ++k) {
        product(i, j) += a(i, k) * b(k, j);
      }
    }
  }
  return product;
}

}  // namespace support
