#include "kernels/matmul.hpp"

#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matmul.cpp"
#include <hwy/foreach_target.h>

#include "kernels/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// Each element of one operand scales a row of the other. Accumulators fill most of the registers.
template <class T>
class ScaledRows {
 public:
  /// Cuts the lanes into panels of nearly equal width. A single row needs wide ones to keep the
  /// processor busy.
  static void run(const Geometry& geometry, const Pointers& pointers) {
    const ScaledRows product(geometry, pointers);
    const std::size_t widest = geometry.rows == 1 ? single_row_packs : max_packs;
    std::size_t packs = (geometry.width + lanes - 1) / lanes;
    for (std::size_t lane = 0; packs != 0;) {
      const std::size_t taken = packs <= widest ? packs : packs < 2 * widest ? packs / 2 : widest;
      product.panel<single_row_packs>(taken, lane, std::min(taken * lanes, geometry.width - lane));
      lane += taken * lanes;
      packs -= taken;
    }
  }

 private:
  static constexpr std::size_t lanes = Pack<T>::lanes;
  static constexpr std::size_t accumulators = sizeof(Pack<T>) >= 64 ? 24 : 12;
  static constexpr std::size_t max_packs = sizeof(Pack<T>) >= 64 ? 4 : 3;
  static constexpr std::size_t single_row_packs = 8;

  HWY_INLINE ScaledRows(const Geometry& geometry, const Pointers& pointers)
      : geometry_(geometry), pointers_(pointers), wide_(geometry.lane_stride[1] == 0 ? 2 : 1) {}

  template <std::size_t Width>
  HWY_INLINE void panel(std::size_t packs, std::size_t lane, std::size_t count) const {
    if constexpr (Width > 1) {
      if (packs < Width) {
        return panel<Width - 1>(packs, lane, count);
      }
    }
    constexpr std::size_t rows = Width > max_packs ? 1 : std::min(accumulators / Width, 6UZ);
    blocks<rows, Width>(0, lane, count);
  }

  template <std::size_t Rows, std::size_t Width>
  HWY_INLINE void blocks(std::size_t row, std::size_t lane, std::size_t count) const {
    for (; row + Rows <= geometry_.rows; row += Rows) {
      block<Rows, Width>(row, lane, count);
    }
    if constexpr (Rows > 1) {
      blocks<(Rows > 4 ? 4 : Rows / 2), Width>(row, lane, count);
    }
  }

  /// Pack `c` of a row of `count` lanes. To need no mask, the last may overlap the one before it.
  template <std::size_t Width>
  static HWY_INLINE std::size_t place(std::size_t c, std::size_t count) {
    return c + 1 < Width ? c * lanes : count - lanes;
  }

  template <std::size_t Width>
  static HWY_INLINE Pack<T> load(const T* row, std::size_t c, std::size_t count) {
    return Width == 1 ? Pack<T>::load(row, count) : Pack<T>::load(row + place<Width>(c, count));
  }

  /// `Rows` rows of `count` lanes, which take `Width` packs.
  template <std::size_t Rows, std::size_t Width>
  HWY_NOINLINE void block(std::size_t row, std::size_t lane, std::size_t count) const {
    const std::size_t narrow = 3 - wide_;
    const T* scales = row_of<T>(geometry_, pointers_, narrow, row);
    const T* values = static_cast<const T*>(pointers_[wide_]) + lane;
    const std::ptrdiff_t scale_row_stride = geometry_.row_stride[narrow];
    const std::ptrdiff_t scale_stride = geometry_.depth_stride[narrow];
    const std::ptrdiff_t value_stride = geometry_.depth_stride[wide_];

    Packs<T, Rows * Width> sums;
    clear(sums);
    for (std::ptrdiff_t k = 0; k < static_cast<std::ptrdiff_t>(geometry_.depth); ++k) {
      Packs<T, Width> packs;
      HWY_UNROLL(8)
      for (std::size_t c = 0; c < Width; ++c) {
        packs[c] = load<Width>(values + k * value_stride, c, count);
      }
      HWY_UNROLL(6)
      for (std::size_t r = 0; r < Rows; ++r) {
        const Pack<T> scale(
            scales[k * scale_stride + static_cast<std::ptrdiff_t>(r) * scale_row_stride]);
        HWY_UNROLL(8)
        for (std::size_t c = 0; c < Width; ++c) {
          sums[r * Width + c] = multiply_add(scale, packs[c], sums[r * Width + c]);
        }
      }
    }
    if (geometry_.adjoint != 0 && HWY_UNLIKELY(may_hold_nan(sums))) {
      return finish_slowly(row, Rows, lane, count);
    }
    finish<Rows, Width>(sums, row, lane, count);
  }

  /// Reads all of a row before it writes any, since packs may overlap.
  template <std::size_t Rows, std::size_t Width>
  HWY_INLINE void finish(const Packs<T, Rows * Width>& sums, std::size_t row, std::size_t lane,
                         std::size_t count) const {
    const bool accumulate = geometry_.accumulate;
    const std::ptrdiff_t row_stride = geometry_.row_stride[0];
    T* to = row_of<T>(geometry_, pointers_, 0, row) + lane;
    HWY_UNROLL(6)
    for (std::size_t r = 0; r < Rows; ++r, to += row_stride) {
      Packs<T, Width> totals;
      HWY_UNROLL(8)
      for (std::size_t c = 0; c < Width; ++c) {
        const Pack<T> sum = sums[r * Width + c];
        totals[c] = accumulate ? load<Width>(to, c, count) + sum : sum;
      }
      if constexpr (Width == 1) {
        totals[0].store(to, count);
      } else {
        HWY_UNROLL(8)
        for (std::size_t c = 0; c < Width; ++c) {
          totals[c].store(to + place<Width>(c, count));
        }
      }
    }
  }

  HWY_NOINLINE void finish_slowly(std::size_t row, std::size_t rows, std::size_t lane,
                                  std::size_t count) const {
    for (std::size_t r = row; r < row + rows; ++r) {
      T* result = row_of<T>(geometry_, pointers_, 0, r);
      for (std::size_t i = lane; i < lane + count; ++i) {
        const T sum = guarded_element<T>(geometry_, pointers_, r, i);
        result[i] = geometry_.accumulate ? result[i] + sum : sum;
      }
    }
  }

  const Geometry& geometry_;
  const Pointers& pointers_;
  std::size_t wide_;  ///< the operand that runs along the lanes
};

/// Each element of the result is a dot product. Several rows share the loads of the other operand.
template <class T>
class DotProducts {
 public:
  static void run(const Geometry& geometry, const Pointers& pointers) {
    const DotProducts product(geometry, pointers);
    std::size_t row = 0;
    for (; row + max_rows <= geometry.rows; row += max_rows) {
      product.rows<max_rows>(row);
    }
    for (; row < geometry.rows; ++row) {
      product.rows<1>(row);
    }
  }

 private:
  static constexpr std::size_t lanes = Pack<T>::lanes;
  static constexpr std::size_t max_rows = 4;

  HWY_INLINE DotProducts(const Geometry& geometry, const Pointers& pointers)
      : geometry_(geometry), pointers_(pointers), tall_(geometry.row_stride[2] == 0 ? 1 : 2) {}

  [[nodiscard]] HWY_INLINE T* start(std::size_t array, std::size_t row, std::size_t column) const {
    return row_of<T>(geometry_, pointers_, array, row) +
           static_cast<std::ptrdiff_t>(column) * geometry_.depth_stride[array];
  }

  template <std::size_t Rows>
  HWY_INLINE void rows(std::size_t row) const {
    for (std::size_t column = 0; column < geometry_.depth; ++column) {
      block<Rows>(row, column);
    }
  }

  template <std::size_t Rows>
  HWY_INLINE void block(std::size_t row, std::size_t column) const {
    const T* rows = start(tall_, row, column);
    const T* shared = start(3 - tall_, 0, column);
    const std::ptrdiff_t stride = geometry_.row_stride[tall_];
    const std::size_t width = geometry_.width;
    Packs<T, Rows> sums;
    clear(sums);
    std::size_t i = 0;
    for (; i + lanes <= width; i += lanes) {
      const auto other = Pack<T>::load(shared + i);
      HWY_UNROLL(4)
      for (std::ptrdiff_t r = 0; r < std::ptrdiff_t{Rows}; ++r) {
        sums[r] = multiply_add(Pack<T>::load(rows + r * stride + i), other, sums[r]);
      }
    }
    if (i < width) {
      const auto other = Pack<T>::load(shared + i, width - i);
      HWY_UNROLL(4)
      for (std::ptrdiff_t r = 0; r < std::ptrdiff_t{Rows}; ++r) {
        sums[r] = multiply_add(Pack<T>::load(rows + r * stride + i, width - i), other, sums[r]);
      }
    }
    HWY_UNROLL(4)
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
};

template <class T>
Kernel find_product(const Geometry& geometry) {
  return geometry.lane_stride[0] == 0 ? &DotProducts<T>::run : &ScaledRows<T>::run;
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::detail {

Kernel find_matmul(DType dtype, const Geometry& geometry) {
  return dtype == DType::float32 ? SWITCHBACK_DISPATCH(find_product<float>)(geometry)
                                 : SWITCHBACK_DISPATCH(find_product<double>)(geometry);
}

}  // namespace switchback::detail
#endif
