// The loop of an elementwise kernel whose formula is long.
#if defined(SWITCHBACK_LONG_MAP_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_LONG_MAP_INL_HPP
#undef SWITCHBACK_LONG_MAP_INL_HPP
#else
#define SWITCHBACK_LONG_MAP_INL_HPP
#endif

#include "kernels/kernel.hpp"
#include "kernels/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// Up to `count` elements from `start` on, or its first one repeated.
template <class T>
HWY_INLINE Pack<T> load_lanes(const T* start, std::ptrdiff_t stride, std::size_t count) {
  if (stride == 0) {
    return Pack<T>(*start);
  }
  if (count == Pack<T>::lanes) {
    return Pack<T>::load(start);
  }
  // Spare lanes hold an element too, so that they take no slow path of their own.
  return where(Pack<T>::first(count), Pack<T>::load(start, count), *start);
}

/// Does the work of MapLoop with one copy of the formula, where that has three for each pattern of
/// strides. Beside a long formula, branches on the strides take no time.
template <class Formula, class T, class = std::make_index_sequence<Formula::arity>>
struct LongMapLoop;

template <class Formula, class T, std::size_t... I>
struct LongMapLoop<Formula, T, std::index_sequence<I...>> {
  static void run(const Geometry& geometry, const Pointers& pointers) {
    for (std::size_t layer = 0; layer < geometry.depth; ++layer) {
      for (std::size_t row = 0; row < geometry.rows; ++row) {
        const auto start = [&](std::size_t k) {
          return row_of<T>(geometry, pointers, k, row) +
                 static_cast<std::ptrdiff_t>(layer) * geometry.depth_stride[k];
        };
        run_row(geometry.width, geometry.lane_stride, {start(0), start(I + 1)...});
      }
    }
  }

  static HWY_INLINE void run_row(std::size_t width, PerArray<std::ptrdiff_t> stride,
                                 PerArray<T*> start) {
    for (std::size_t i = 0; i < width; i += Pack<T>::lanes) {
      const std::size_t count = std::min(Pack<T>::lanes, width - i);
      const Pack<T> result =
          Formula::value(load_lanes(start[I + 1] + i * stride[I + 1], stride[I + 1], count)...);
      if (count == Pack<T>::lanes) {
        result.store(start[0] + i);
      } else {
        result.store(start[0] + i, count);
      }
    }
  }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
