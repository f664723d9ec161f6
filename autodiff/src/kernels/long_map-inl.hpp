// The loop of an elementwise kernel whose formula is long.
#if defined(SWITCHBACK_LONG_MAP_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_LONG_MAP_INL_HPP
#undef SWITCHBACK_LONG_MAP_INL_HPP
#else
#define SWITCHBACK_LONG_MAP_INL_HPP
#endif

#include "kernels/fetcher.hpp"
#include "kernels/map-inl.hpp"
#include "kernels/math-inl.hpp"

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

template <class Formula>
inline constexpr bool runs_in_bundles = has_bundled_math && Formula::takes_bundles;

/// Does the work of MapLoop with one copy of the formula, where that has three for each pattern of
/// strides. Beside a long formula, branches on the strides take no time.
template <class Formula, class T, class = std::make_index_sequence<Formula::arity>>
struct LongMapLoop;

template <class Formula, class T, std::size_t... I>
struct LongMapLoop<Formula, T, std::index_sequence<I...>> {
  [[gnu::flatten]] static void run(const Geometry& geometry, const Pointers& pointers) {
    Fetcher fetcher(geometry, pointers,
                    geometry.depth * geometry.rows * (geometry.width / Bundle<Pack<T>>::lanes));
    for (std::size_t layer = 0; layer < geometry.depth; ++layer) {
      for (std::size_t row = 0; row < geometry.rows; ++row) {
        const auto start = [&](std::size_t k) {
          return row_of<T>(geometry, pointers, k, row) +
                 static_cast<std::ptrdiff_t>(layer) * geometry.depth_stride[k];
        };
        run_row(geometry.width, geometry.lane_stride, {start(0), start(I + 1)...}, fetcher);
      }
    }
  }

  static HWY_INLINE void run_row(std::size_t width, PerArray<std::ptrdiff_t> stride,
                                 PerArray<T*> start, Fetcher& fetcher) {
    for (std::size_t i = run_bundles(width, stride, start, fetcher); i < width;
         i += Pack<T>::lanes) {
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

  /// Returns how many elements it has done.
  static HWY_INLINE std::size_t run_bundles(std::size_t width, PerArray<std::ptrdiff_t> stride,
                                            PerArray<T*> start, Fetcher& fetcher) {
    using Wide = Bundle<Pack<T>>;
    std::size_t i = 0;
    if constexpr (runs_in_bundles<Formula>) {
      for (; i + Wide::lanes <= width; i += Wide::lanes) {
        fetcher.advance();
        const Wide result = Hasty<Formula>::value(
            (stride[I + 1] == 0 ? Wide(*start[I + 1]) : Wide::load(start[I + 1] + i))...);
        if (HasHastyForm<Formula> && HWY_UNLIKELY(!all(!isnan(result)))) {
          break;
        }
        result.store(start[0] + i);
      }
    }
    return i;
  }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
