#include "kernels/matmul.hpp"

#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matmul.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lane_sums-inl.hpp"
#include "kernels/packed_product-inl.hpp"
#include "kernels/scaled_rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// Each element of the result is a dot product. Several rows share the loads of the other operand.
template <class T>
class DotProducts {
 public:
  static void run(const Geometry& geometry, const Pointers& pointers) {
    DotProducts product(geometry, pointers);
    const std::size_t row =
        product.fetcher_.has_work() ? product.rows<8, true>(0) : product.rows<8>(0);
    product.rows<1>(product.rows<4>(row));
  }

 private:
  static constexpr std::size_t lanes = Pack<T>::lanes;

  HWY_INLINE DotProducts(const Geometry& geometry, const Pointers& pointers)
      : geometry_(geometry),
        pointers_(pointers),
        tall_(geometry.row_stride[2] == 0 ? 1 : 2),
        fetcher_(geometry, pointers,
                 geometry.rows / 8 * geometry.depth * (geometry.width / lanes)) {}

  [[nodiscard]] HWY_INLINE T* start(std::size_t array, std::size_t row, std::size_t column) const {
    return row_of<T>(geometry_, pointers_, array, row) +
           static_cast<std::ptrdiff_t>(column) * geometry_.depth_stride[array];
  }

  /// Takes `Rows` rows at a time from `row` on, and returns the first that is left.
  template <std::size_t Rows, bool Fetches = false>
  HWY_INLINE std::size_t rows(std::size_t row) {
    for (; row + Rows <= geometry_.rows; row += Rows) {
      for (std::size_t column = 0; column < geometry_.depth; ++column) {
        block<Rows, Fetches>(row, column);
      }
    }
    return row;
  }

  template <std::size_t Rows, bool Fetches>
  HWY_INLINE void block(std::size_t row, std::size_t column) {
    const T* rows = start(tall_, row, column);
    const T* shared = start(3 - tall_, 0, column);
    const std::ptrdiff_t stride = geometry_.row_stride[tall_];
    const std::size_t width = geometry_.width;
    Packs<T, Rows> sums;
    clear(sums);
    std::size_t i = 0;
    for (; i + lanes <= width; i += lanes) {
      if constexpr (Fetches) {
        fetcher_.advance();
      }
      const auto other = Pack<T>::load(shared + i);
      HWY_UNROLL(8)
      for (std::ptrdiff_t r = 0; r < std::ptrdiff_t{Rows}; ++r) {
        sums[r] = multiply_add(Pack<T>::load(rows + r * stride + i), other, sums[r]);
      }
    }
    if (i < width) {
      const auto other = Pack<T>::load(shared + i, width - i);
      HWY_UNROLL(8)
      for (std::ptrdiff_t r = 0; r < std::ptrdiff_t{Rows}; ++r) {
        sums[r] = multiply_add(Pack<T>::load(rows + r * stride + i, width - i), other, sums[r]);
      }
    }
    if constexpr (Rows > 1) {
      if (geometry_.row_stride[0] == 1 &&
          store_lane_sums(sums, start(0, row, column), geometry_.accumulate)) {
        return;
      }
    }
    HWY_UNROLL(8)
    for (std::size_t r = 0; r < Rows; ++r) {
      finish(sum_of_lanes(sums[r]), row + r, column);
    }
  }

  HWY_INLINE void finish(T sum, std::size_t row, std::size_t column) const {
    if (const std::size_t adjoint = geometry_.adjoint;
        HWY_UNLIKELY(std::isnan(sum)) && adjoint != 0) {
      sum = sum_of_chains(start(adjoint, row, column), 1, start(3 - adjoint, row, column), 1,
                          geometry_.width);
    }
    T* result = start(0, row, column);
    *result = geometry_.accumulate ? *result + sum : sum;
  }

  const Geometry& geometry_;
  const Pointers& pointers_;
  std::size_t tall_;  ///< the operand that runs along the rows
  Fetcher fetcher_;
};

template <class T>
Kernel find_product(const Geometry& geometry) {
  if (geometry.lane_stride[0] == 0) {
    return &DotProducts<T>::run;
  }
  constexpr std::size_t page_bytes = 4096;
  const bool is_long_row = geometry.rows == 1 && geometry.width * sizeof(T) > 2 * page_bytes;
  return is_long_row ? &ScaledRows<T>::run_in_layers : &ScaledRows<T>::run;
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::detail {

Kernel find_matmul(DType dtype, const Geometry& geometry) {
  return dtype == DType::float32 ? SWITCHBACK_DISPATCH(find_product<float>)(geometry)
                                 : SWITCHBACK_DISPATCH(find_product<double>)(geometry);
}

Kernel find_large_matmul(DType dtype, const Geometry& /*geometry*/) {
  return dtype == DType::float32 ? SWITCHBACK_DISPATCH(PackedProduct<float>::run)
                                 : SWITCHBACK_DISPATCH(PackedProduct<double>::run);
}

}  // namespace switchback::detail
#endif
