#include <switchback/tape/xtensor.hpp>

namespace switchback::detail {

void copy_elements(const Tensor& tensor, double* destination) {
  copy_elements<double>(tensor, destination);
}

void copy_elements(const Tensor& tensor, float* destination) {
  copy_elements<float>(tensor, destination);
}

}  // namespace switchback::detail
