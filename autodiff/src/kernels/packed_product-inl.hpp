// A matrix product that is too large for the cache.
#if defined(SWITCHBACK_PACKED_PRODUCT_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_PACKED_PRODUCT_INL_HPP
#undef SWITCHBACK_PACKED_PRODUCT_INL_HPP
#else
#define SWITCHBACK_PACKED_PRODUCT_INL_HPP
#endif

#include <hwy/aligned_allocator.h>
#include <omp.h>

#include <cstring>
#include <new>

#include "kernels/scaled_rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// Copies one block of the right operand at a time into strips that ScaledRows reads in order.
/// Each element's terms are added in the same order however the result is shared among threads.
template <class T>
class PackedProduct {
 public:
  static void run(const Geometry& geometry, const Pointers& pointers) {
    const std::size_t threads = thread_count(geometry);
    const auto memory = hwy::AllocateAligned<T>(threads * buffer_size);
    if (!memory) {
      throw std::bad_alloc();
    }
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (std::size_t part = 0; part < threads; ++part) {
      PackedProduct(geometry, pointers, memory.get() + part * buffer_size).run_part(part, threads);
    }
  }

 private:
  static constexpr std::size_t band_rows = ScaledRows<T>::most_rows;
  static constexpr std::size_t strip_width = ScaledRows<T>::width_for_most_rows;
  /// A band of the left operand stays in the first-level cache, and a block in the second.
  static constexpr std::size_t block_depth = 256;
  static constexpr std::size_t block_width = 1024 / sizeof(T);
  static constexpr std::size_t block_rows = 8 * band_rows;
  static constexpr std::size_t buffer_size = (block_width + block_rows) * block_depth;

  struct Range {
    std::size_t first;
    std::size_t count;
  };

  /// An operand, as lines of `depth` elements.
  struct Lines {
    const T* start;
    std::ptrdiff_t line_stride;
    std::ptrdiff_t depth_stride;

    [[nodiscard]] const T* at(std::size_t line, std::size_t k) const {
      return start + static_cast<std::ptrdiff_t>(line) * line_stride +
             static_cast<std::ptrdiff_t>(k) * depth_stride;
    }
  };

  static std::size_t thread_count(const Geometry& geometry) {
    constexpr std::size_t least_work = 1 << 17;
    const std::size_t parts =
        std::min(std::max(geometry.rows, geometry.width) / (block_rows / 2),
                 geometry.rows * geometry.width * geometry.depth / least_work);
    return std::clamp(parts, 1UZ, static_cast<std::size_t>(omp_get_max_threads()));
  }

  /// One of `parts` nearly equal ranges, which start at multiples of `unit`.
  static Range share(std::size_t extent, std::size_t unit, std::size_t part, std::size_t parts) {
    const std::size_t units = (extent + unit - 1) / unit;
    const std::size_t first = units * part / parts * unit;
    return {first, std::min(extent, units * (part + 1) / parts * unit) - first};
  }

  PackedProduct(const Geometry& geometry, const Pointers& pointers, T* buffer)
      : geometry_(geometry),
        result_(static_cast<T*>(pointers[0])),
        left_{static_cast<const T*>(pointers[1]), geometry.row_stride[1], geometry.depth_stride[1]},
        right_{static_cast<const T*>(pointers[2]), geometry.lane_stride[2],
               geometry.depth_stride[2]},
        strips_(buffer),
        bands_(buffer + block_width * block_depth) {}

  void run_part(std::size_t part, std::size_t parts) const {
    const bool cuts_rows = geometry_.rows >= geometry_.width;
    const Range rows =
        share(geometry_.rows, band_rows, cuts_rows ? part : 0, cuts_rows ? parts : 1);
    const Range lanes =
        share(geometry_.width, strip_width, cuts_rows ? 0 : part, cuts_rows ? 1 : parts);
    const std::size_t layers = (geometry_.depth + block_depth - 1) / block_depth;
    const std::size_t blocks = (lanes.count + block_width - 1) / block_width;
    for (std::size_t layer = 0; layer < layers; ++layer) {
      for (std::size_t block = 0; block < blocks; ++block) {
        const auto [first, count] = share(lanes.count, strip_width, block, blocks);
        run_block(rows, {lanes.first + first, count}, share(geometry_.depth, 1, layer, layers));
      }
    }
  }

  void run_block(Range rows, Range lanes, Range depth) const {
    pack<strip_width>(strips_, right_, lanes, depth);
    if (geometry_.parameter == negated_product) {
      negate_strips(lanes, depth);
    }
    // Rows that are contiguous are read where they lie.
    const bool packs_left = left_.depth_stride != 1;
    for (std::size_t done = 0; done < rows.count; done += band_rows) {
      const std::size_t row = rows.first + done;
      if (packs_left && done % block_rows == 0) {
        pack<band_rows>(bands_, left_, {row, std::min(block_rows, rows.count - done)}, depth);
      }
      const Lines band = packs_left ? Lines{bands_ + done % block_rows * depth.count, 1, band_rows}
                                    : Lines{left_.at(row, depth.first), left_.line_stride, 1};
      run_band(band, {row, std::min(band_rows, rows.count - done)}, lanes, depth);
    }
  }

  void negate_strips(Range lanes, Range depth) const {
    const std::size_t strips = (lanes.count + strip_width - 1) / strip_width;
    for (std::size_t i = 0; i < strips * strip_width * depth.count; i += Pack<T>::lanes) {
      (-Pack<T>::load(strips_ + i)).store(strips_ + i);
    }
  }

  HWY_INLINE void run_band(Lines band, Range rows, Range lanes, Range depth) const {
    Geometry tile{.rows = rows.count,
                  .depth = depth.count,
                  .lane_stride = {1, 0, 1},
                  .row_stride = {geometry_.row_stride[0], band.line_stride, 0},
                  .depth_stride = {0, band.depth_stride, strip_width},
                  .accumulate = geometry_.accumulate || depth.first != 0,
                  .adjoint = geometry_.adjoint};
    T* result = result_ + static_cast<std::ptrdiff_t>(rows.first) * tile.row_stride[0];
    for (std::size_t lane = 0; lane < lanes.count; lane += strip_width) {
      tile.width = std::min(strip_width, lanes.count - lane);
      // NOLINTNEXTLINE(*-const-cast): a kernel writes only its first array
      const Pointers pointers{result + lanes.first + lane, const_cast<T*>(band.start),
                              strips_ + lane * depth.count};
      ScaledRows<T>::run(tile, pointers);
    }
  }

  /// Lays each `Count` lines side by side.
  template <std::size_t Count>
  static void pack(T* to, Lines from, Range lines, Range depth) {
    const std::size_t whole = from.line_stride == 1 ? lines.count / Count * Count : 0;
    for (std::size_t k = 0; k < depth.count && whole != 0; ++k) {
      const T* source = from.at(lines.first, depth.first + k);
      for (std::size_t line = 0; line < whole; line += Count) {
        std::memcpy(to + line * depth.count + k * Count, source + line, Count * sizeof(T));
      }
    }
    for (std::size_t line = whole; line < lines.count; ++line) {
      T* target = to + line / Count * Count * depth.count + line % Count;
      const T* source = from.at(lines.first + line, depth.first);
      HWY_UNROLL(4)
      for (std::size_t k = 0; k < depth.count; ++k) {
        target[k * Count] = source[static_cast<std::ptrdiff_t>(k) * from.depth_stride];
      }
    }
  }

  const Geometry& geometry_;
  T* result_;
  Lines left_;
  Lines right_;
  T* strips_;
  T* bands_;
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
