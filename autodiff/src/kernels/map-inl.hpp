// The loop of every elementwise kernel.
#if defined(SWITCHBACK_MAP_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_MAP_INL_HPP
#undef SWITCHBACK_MAP_INL_HPP
#else
#define SWITCHBACK_MAP_INL_HPP
#endif

#include <cstdint>
#include <utility>

#include "kernels/kernel.hpp"
#include "kernels/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// One row of an operand: contiguous, or one number repeated.
template <class T, bool Repeats>
class Row {
 public:
  HWY_INLINE explicit Row(const T* start) : start_(start) {}
  [[nodiscard]] HWY_INLINE Pack<T> at(std::size_t i) const { return Pack<T>::load(start_ + i); }
  [[nodiscard]] HWY_INLINE Pack<T> at(std::size_t i, std::size_t count) const {
    return Pack<T>::load(start_ + i, count);
  }

 private:
  const T* start_;
};

template <class T>
class Row<T, true> {
 public:
  HWY_INLINE explicit Row(const T* start) : value_(*start) {}
  [[nodiscard]] HWY_INLINE Pack<T> at(std::size_t /*i*/, std::size_t /*count*/ = 0) const {
    return value_;
  }

 private:
  Pack<T> value_;
};

/// Operand `Index` of a kernel, with its strides kept where stores to the result cannot alias them.
template <class T, std::size_t Index, bool Repeats>
class Source {
 public:
  HWY_INLINE Source(const Geometry& geometry, const Pointers& pointers, std::ptrdiff_t layer)
      : start_(static_cast<const T*>(pointers[Index]) + layer * geometry.depth_stride[Index]),
        row_stride_(geometry.row_stride[Index]) {}

  [[nodiscard]] HWY_INLINE Row<T, Repeats> row(std::size_t index) const {
    return Row<T, Repeats>(start_ + static_cast<std::ptrdiff_t>(index) * row_stride_);
  }

 private:
  const T* start_;
  std::ptrdiff_t row_stride_;
};

template <class Loop, class T, class... Sources>
void run_loop(const Geometry& geometry, const Pointers& pointers) {
  for (std::ptrdiff_t layer = 0; layer < static_cast<std::ptrdiff_t>(geometry.depth); ++layer) {
    Loop::run(geometry, static_cast<T*>(pointers[0]) + layer * geometry.depth_stride[0],
              Sources(geometry, pointers, layer)...);
  }
}

/// The version of `Loop` that is specialized for which operands repeat along the lanes.
template <class Loop, class T, class... Sources>
Kernel specialize(const Geometry& geometry) {
  constexpr std::size_t next = sizeof...(Sources) + 1;
  if constexpr (next > Loop::arity) {
    return &run_loop<Loop, T, Sources...>;
  } else if (geometry.lane_stride[next] == 0) {
    return specialize<Loop, T, Sources..., Source<T, next, true>>(geometry);
  } else {
    return specialize<Loop, T, Sources..., Source<T, next, false>>(geometry);
  }
}

template <class Loop, bool HasIntegers>
Kernel find_loop(DType dtype, const Geometry& geometry) {
  if constexpr (HasIntegers) {
    if (dtype == DType::int64) {
      return specialize<Loop, std::int64_t>(geometry);
    }
  }
  return dtype == DType::float32 ? specialize<Loop, float>(geometry)
                                 : specialize<Loop, double>(geometry);
}

/// A formula may have a cheaper form, `Hasty`, that is right wherever it is not NaN.
template <class Formula>
concept HasHastyForm = requires { typename Formula::Hasty; };

template <class Formula>
struct HastyFormOf : std::type_identity<Formula> {};

template <HasHastyForm Formula>
struct HastyFormOf<Formula> : std::type_identity<typename Formula::Hasty> {};

template <class Formula>
using Hasty = HastyFormOf<Formula>::type;

/// result = Formula::value(operands...). The result's lane stride is 1; an operand's is 1 or 0.
template <class Formula>
struct MapLoop {
  static constexpr std::size_t arity = Formula::arity;

  template <class T, class... Sources>
  static HWY_INLINE void run(const Geometry& geometry, T* result, Sources... sources) {
    const std::size_t rows = geometry.rows;
    const std::size_t width = geometry.width;
    const std::ptrdiff_t row_stride = geometry.row_stride[0];
    for (std::size_t r = 0; r < rows; ++r) {
      run_row(result + static_cast<std::ptrdiff_t>(r) * row_stride, width, sources.row(r)...);
    }
  }

  template <class T, class... Rows>
  static HWY_INLINE void run_row(T* result, std::size_t width, Rows... rows) {
    constexpr std::size_t lanes = Pack<T>::lanes;
    constexpr std::size_t together = HasHastyForm<Formula> ? 4 : 2;
    std::size_t i = 0;
    for (; i + together * lanes <= width; i += together * lanes) {
      Packs<T, together> values;
      HWY_UNROLL(4)
      for (std::size_t c = 0; c < together; ++c) {
        values[c] = Hasty<Formula>::value(rows.at(i + c * lanes)...);
      }
      if (HasHastyForm<Formula> && HWY_UNLIKELY(may_hold_nan(values))) {
        break;
      }
      store(values, result + i);
    }
    for (; i < width; i += lanes) {
      const std::size_t count = std::min(lanes, width - i);
      Formula::value(rows.at(i, count)...).store(result + i, count);
    }
  }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
