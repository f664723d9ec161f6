// The matrix product whose lanes run along the rows of its result.
#if defined(SWITCHBACK_SCALED_ROWS_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_SCALED_ROWS_INL_HPP
#undef SWITCHBACK_SCALED_ROWS_INL_HPP
#else
#define SWITCHBACK_SCALED_ROWS_INL_HPP
#endif

#include "kernels/fetcher.hpp"
#include "kernels/matmul.hpp"
#include "kernels/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// Each element of one operand scales a row of the other. Accumulators fill most of the registers.
template <class T>
class ScaledRows {
  static constexpr std::size_t lanes = Pack<T>::lanes;
  static constexpr bool has_32_registers = sizeof(Pack<T>) >= 64 || HWY_ARCH_ARM_A64;
  static constexpr std::size_t accumulators = has_32_registers ? 24 : 12;
  static constexpr std::size_t max_packs = has_32_registers ? 4 : 3;
  static constexpr std::size_t single_row_packs = 8;

 public:
  /// The block of the result that takes the fewest loads for its multiplications.
  static constexpr std::size_t most_rows = 6;
  static constexpr std::size_t width_for_most_rows = accumulators / most_rows * lanes;

  /// For a single row that is long. The processor follows only a few rows of the other operand at
  /// a time.
  static void run_in_layers(const Geometry& geometry, const Pointers& pointers) {
    constexpr std::size_t followed_rows = 8;
    Geometry layer = geometry;
    layer.fetched_bytes = 0;
    Pointers starts = pointers;
    for (std::size_t k = 0; k < geometry.depth; k += followed_rows) {
      layer.depth = std::min(followed_rows, geometry.depth - k);
      for (const std::size_t operand : {1, 2}) {
        starts[operand] = static_cast<T*>(pointers[operand]) +
                          static_cast<std::ptrdiff_t>(k) * geometry.depth_stride[operand];
      }
      run(layer, starts);
      layer.accumulate = true;
    }
  }

  /// Cuts the lanes into panels of nearly equal width. A single row needs wide ones to keep the
  /// processor busy.
  static void run(const Geometry& geometry, const Pointers& pointers) {
    const std::size_t widest = geometry.rows == 1 ? single_row_packs : max_packs;
    std::size_t packs = (geometry.width + lanes - 1) / lanes;
    const std::size_t full_block = geometry.rows == 1 ? single_row_packs : accumulators;
    const std::size_t blocks = (geometry.rows * packs + full_block - 1) / full_block;
    ScaledRows product(geometry, pointers, blocks * geometry.depth);
    for (std::size_t lane = 0; packs != 0;) {
      const std::size_t taken = packs <= widest ? packs : packs < 2 * widest ? packs / 2 : widest;
      product.panel<single_row_packs>(taken, lane, std::min(taken * lanes, geometry.width - lane));
      lane += taken * lanes;
      packs -= taken;
    }
  }

 private:
  HWY_INLINE ScaledRows(const Geometry& geometry, const Pointers& pointers, std::size_t turns)
      : geometry_(geometry),
        pointers_(pointers),
        wide_(geometry.lane_stride[1] == 0 ? 2 : 1),
        fetcher_(geometry, pointers, turns) {}

  template <std::size_t Width>
  HWY_INLINE void panel(std::size_t packs, std::size_t lane, std::size_t count) {
    if constexpr (Width > 1) {
      if (packs < Width) {
        return panel<Width - 1>(packs, lane, count);
      }
    }
    constexpr std::size_t rows = Width > max_packs ? 1 : std::min(accumulators / Width, most_rows);
    blocks<rows, Width>(0, lane, count);
  }

  template <std::size_t Rows, std::size_t Width>
  HWY_INLINE void blocks(std::size_t row, std::size_t lane, std::size_t count) {
    for (; row + Rows <= geometry_.rows; row += Rows) {
      if (fetcher_.has_work()) {
        block<Rows, Width, true>(row, lane, count);
      } else {
        block<Rows, Width, false>(row, lane, count);
      }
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
  template <std::size_t Rows, std::size_t Width, bool Fetches>
  HWY_NOINLINE void block(std::size_t row, std::size_t lane, std::size_t count) {
    const std::size_t narrow = 3 - wide_;
    const T* scales = row_of<T>(geometry_, pointers_, narrow, row);
    const T* values = static_cast<const T*>(pointers_[wide_]) + lane;
    const std::ptrdiff_t scale_row_stride = geometry_.row_stride[narrow];
    const std::ptrdiff_t scale_stride = geometry_.depth_stride[narrow];
    const std::ptrdiff_t value_stride = geometry_.depth_stride[wide_];

    Packs<T, Rows * Width> sums;
    clear(sums);
    for (std::ptrdiff_t k = 0; k < static_cast<std::ptrdiff_t>(geometry_.depth); ++k) {
      if constexpr (Fetches) {
        fetcher_.advance();
      }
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
  Fetcher fetcher_;
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
