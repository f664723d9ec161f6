#include <cblas.h>

#include <algorithm>

#include "kernels/matmul.hpp"

namespace switchback::detail {
namespace {

/// A matrix as CBLAS takes it in row-major order.
struct Matrix {
  Matrix(std::ptrdiff_t row_stride, std::ptrdiff_t column_stride)
      : transpose(column_stride == 1 ? CblasNoTrans : CblasTrans),
        leading(static_cast<int>(column_stride == 1 ? row_stride : column_stride)) {}

  CBLAS_TRANSPOSE transpose;
  int leading;
};

template <class T>
void replace_nans(const Geometry& geometry, const Pointers& pointers) {
  for (std::size_t row = 0; row < geometry.rows; ++row) {
    T* result = row_of<T>(geometry, pointers, 0, row);
    // Counting has no early exit, so it vectorizes.
    if (std::count_if(result, result + geometry.width, [](T x) { return std::isnan(x); }) == 0) {
      continue;
    }
    for (std::size_t lane = 0; lane < geometry.width; ++lane) {
      if (std::isnan(result[lane])) {
        result[lane] = guarded_element<T>(geometry, pointers, row, lane);
      }
    }
  }
}

template <class T, auto Gemm>
void multiply(const Geometry& geometry, const Pointers& pointers) {
  const std::size_t right = geometry.lane_stride[1] == 0 ? 2 : 1;
  const std::size_t left = 3 - right;
  const Matrix a(geometry.row_stride[left], geometry.depth_stride[left]);
  const Matrix b(geometry.depth_stride[right], geometry.lane_stride[right]);
  Gemm(CblasRowMajor, a.transpose, b.transpose, static_cast<int>(geometry.rows),
       static_cast<int>(geometry.width), static_cast<int>(geometry.depth), 1,
       static_cast<const T*>(pointers[left]), a.leading, static_cast<const T*>(pointers[right]),
       b.leading, 0, static_cast<T*>(pointers[0]), static_cast<int>(geometry.row_stride[0]));
  if (geometry.adjoint != 0) {
    replace_nans<T>(geometry, pointers);
  }
}

}  // namespace

Kernel find_blas_matmul(DType dtype, const Geometry& /*geometry*/) {
  return dtype == DType::float32 ? &multiply<float, cblas_sgemm> : &multiply<double, cblas_dgemm>;
}

}  // namespace switchback::detail
