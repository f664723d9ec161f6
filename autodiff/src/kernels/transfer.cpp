#include "kernels/transfer.hpp"

#include <cmath>
#include <cstring>

#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transfer.cpp"
#include <hwy/foreach_target.h>

#include "kernels/reduce-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

template <class To, class From>
HWY_INLINE To convert(From value) {
  if constexpr (std::same_as<To, std::int64_t> && std::floating_point<From>) {
    // Out of range, the plain conversion is undefined.
    constexpr auto limit = static_cast<From>(0x1p63);
    if (value >= limit) {
      return INT64_MAX;
    }
    if (value <= -limit) {
      return INT64_MIN;
    }
    return value < limit ? static_cast<To>(value) : 0;
  } else {
    return static_cast<To>(value);
  }
}

template <class To, class From, bool Accumulate, bool Contiguous>
void transfer(const Geometry& geometry, const Pointers& pointers) {
  const auto width = static_cast<std::ptrdiff_t>(geometry.width);
  const std::ptrdiff_t to_stride = Contiguous ? 1 : geometry.lane_stride[0];
  const std::ptrdiff_t from_stride = Contiguous ? 1 : geometry.lane_stride[1];
  for (std::size_t r = 0; r < geometry.rows; ++r) {
    To* HWY_RESTRICT to = row_of<To>(geometry, pointers, 0, r);
    const From* HWY_RESTRICT from = row_of<From>(geometry, pointers, 1, r);
    HWY_UNROLL(4)
    for (std::ptrdiff_t i = 0; i < width; ++i) {
      const To value = convert<To>(from[i * from_stride]);
      to[i * to_stride] = Accumulate ? static_cast<To>(to[i * to_stride] + value) : value;
    }
  }
}

#if HWY_TARGET != HWY_SCALAR
/// A copy that reads along its rows and writes along its lanes. It turns squares of 2 x 2, a row of
/// which every processor holds in a vector.
template <class T>
  requires(sizeof(T) == 8)
void turn(const Geometry& geometry, const Pointers& pointers) {
  const hn::CappedTag<T, 2> pair;
  const std::size_t width = geometry.width;
  const std::ptrdiff_t stride = geometry.lane_stride[1];
  std::size_t r = 0;
  for (; r + 2 <= geometry.rows; r += 2) {
    T* upper = row_of<T>(geometry, pointers, 0, r);
    T* lower = row_of<T>(geometry, pointers, 0, r + 1);
    const T* from = row_of<T>(geometry, pointers, 1, r);
    std::size_t i = 0;
    HWY_UNROLL(2)
    for (; i + 2 <= width; i += 2, from += 2 * stride) {
      const auto left = hn::LoadU(pair, from);
      const auto right = hn::LoadU(pair, from + stride);
      hn::StoreU(hn::InterleaveLower(pair, left, right), pair, upper + i);
      hn::StoreU(hn::InterleaveUpper(pair, left, right), pair, lower + i);
    }
    if (i < width) {
      upper[i] = from[0];
      lower[i] = from[1];
    }
  }
  if (r < geometry.rows) {
    Geometry last = geometry;
    last.rows = 1;
    transfer<T, T, false, false>(
        last, {row_of<T>(geometry, pointers, 0, r), row_of<T>(geometry, pointers, 1, r)});
  }
}
#endif

/// For a long row of zeros, memset can write cache lines without reading them first.
template <class T>
void fill_long_row(const Geometry& geometry, const Pointers& pointers) {
  const T value = *static_cast<const T*>(pointers[1]);
  if (value == 0 && !std::signbit(value)) {
    std::memset(pointers[0], 0, geometry.width * sizeof(T));
  } else {
    std::fill_n(static_cast<T*>(pointers[0]), geometry.width, value);
  }
}

template <class To>
struct Transfers {
  template <class From>
  static Kernel find(const Geometry& geometry) {
    const bool writes_lanes = geometry.lane_stride[0] == 1;
    const std::ptrdiff_t from_stride = geometry.lane_stride[1];
    if constexpr (std::same_as<To, From> && !std::same_as<To, bool>) {
      if (writes_lanes && from_stride == 0 && !geometry.accumulate && geometry.rows == 1 &&
          geometry.width > 1 << 14) {
        return &fill_long_row<To>;
      }
      if (writes_lanes && (from_stride == 0 || from_stride == 1)) {
        return geometry.accumulate ? specialize<FoldRows<Adding, Itself>, To>(geometry)
                                   : specialize<MapLoop<Itself>, To>(geometry);
      }
      if (geometry.accumulate) {
        return &transfer<To, From, true, false>;
      }
#if HWY_TARGET != HWY_SCALAR
      if constexpr (sizeof(To) == 8) {
        if (writes_lanes && geometry.row_stride[1] == 1) {
          return &turn<To>;
        }
      }
#endif
    }
    return writes_lanes && from_stride == 1 ? &transfer<To, From, false, true>
                                            : &transfer<To, From, false, false>;
  }
};

template <class T>
void iota(const Geometry& geometry, const Pointers& pointers) {
  constexpr std::size_t lanes = Pack<T>::lanes;
  auto* result = static_cast<T*>(pointers[0]);
  const auto row = static_cast<std::size_t>(*static_cast<const std::ptrdiff_t*>(pointers.back()));
  const T first = *static_cast<const T*>(pointers[1]);
  const Pack<T> ramp(hn::Iota(typename Pack<T>::Tag(), 0));
  const std::size_t width = geometry.width;
  std::size_t i = 0;
  for (; i + lanes <= width; i += lanes) {
    (ramp + (row + i) + first).store(result + i);
  }
  if (i < width) {
    (ramp + (row + i) + first).store(result + i, width - i);
  }
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::detail {

Kernel find_transfer(DType to, DType from, const Geometry& geometry) {
  return with_element_type(to, [&]<class To>(To) {
    return with_element_type(from, [&]<class From>(From) {
      return SWITCHBACK_DISPATCH(Transfers<To>::template find<From>)(geometry);
    });
  });
}

Kernel find_iota(DType dtype, const Geometry& /*geometry*/) {
  if (dtype == DType::int64) {
    return SWITCHBACK_DISPATCH(iota<std::int64_t>);
  }
  return dtype == DType::float32 ? SWITCHBACK_DISPATCH(iota<float>)
                                 : SWITCHBACK_DISPATCH(iota<double>);
}

}  // namespace switchback::detail
#endif
