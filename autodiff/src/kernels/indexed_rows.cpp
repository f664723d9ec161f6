#include "kernels/indexed_rows.hpp"

#include <hwy/cache_control.h>

#include <cmath>

#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/indexed_rows.cpp"
#include <hwy/foreach_target.h>

#include "kernels/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

// What becomes of a row of the result, given the row that moves there.

struct Replace {
  static HWY_INLINE auto value(auto /*old*/, auto moved) { return moved; }
};

struct AddTo {
  static HWY_INLINE auto value(auto old, auto moved) { return old + moved; }
};

template <class T>
struct AddScaled {
  [[nodiscard]] HWY_INLINE auto value(auto old, auto moved) const { return old + scale * moved; }

  T scale;
};

template <class T>
struct AddChained {
  [[nodiscard]] HWY_INLINE Pack<T> value(Pack<T> old, Pack<T> moved) const {
    return old + chain(Pack<T>(adjoint), moved);
  }

  [[nodiscard]] HWY_INLINE T value(T old, T moved) const {
    return hn::GetLane(value(Pack<T>(old), Pack<T>(moved)).raw);
  }

  T adjoint;
};

/// The width of a table of single numbers, for which the loops are compiled on their own.
using One = std::integral_constant<std::size_t, 1>;

template <class Rule, class T>
HWY_INLINE void move_row(Rule rule, T* to, const T* from, One /*width*/) {
  *to = rule.value(*to, *from);
}

/// Rows that are wider than a pack end with one that overlaps the rest, which needs no mask.
template <class Rule, class T>
HWY_INLINE void move_row(Rule rule, T* to, const T* from, std::size_t width) {
  using P = Pack<T>;
  if (width < P::lanes) {
    rule.value(P::load(to, width), P::load(from, width)).store(to, width);
    return;
  }
  const std::size_t last = width - P::lanes;
  const P end = rule.value(P::load(to + last), P::load(from + last));
  for (std::size_t i = 0; i < last; i += P::lanes) {
    rule.value(P::load(to + i), P::load(from + i)).store(to + i);
  }
  end.store(to + last);
}

template <class Width>
HWY_INLINE Width width_of(const Geometry& geometry) {
  if constexpr (std::same_as<Width, One>) {
    return {};
  } else {
    return geometry.width;
  }
}

/// The rows of a table that the indices name.
template <class T, class Width>
class Lookup {
 public:
  HWY_INLINE Lookup(const Geometry& geometry, void* table, const void* indices)
      : table_(static_cast<T*>(table)),
        indices_(static_cast<const std::int64_t*>(indices)),
        width_(width_of<Width>(geometry)),
        table_rows_(static_cast<std::int64_t>(geometry.depth)),
        fetched_rows_(geometry.depth * width_ * sizeof(T) > cached_bytes ? geometry.rows : 0) {}

  /// Row `r`. It also asks for the ends of a later one; the processor fetches the rest by itself.
  [[nodiscard]] HWY_INLINE T* take(std::size_t r) const {
    if (constexpr std::size_t ahead = 8; r + ahead < fetched_rows_) {
      const T* later = row(r + ahead);
      hwy::Prefetch(later);
      hwy::Prefetch(later + width_ - 1);
    }
    return row(r);
  }

 private:
  static constexpr std::size_t cached_bytes = 1 << 16;

  [[nodiscard]] HWY_INLINE T* row(std::size_t r) const {
    const std::int64_t index = indices_[r];
    return table_ + static_cast<std::size_t>(index < 0 ? index + table_rows_ : index) * width_;
  }

  T* table_;
  const std::int64_t* indices_;
  Width width_;
  std::int64_t table_rows_;
  std::size_t fetched_rows_;
};

template <class T, class Width>
void gather(const Geometry& geometry, const Pointers& pointers) {
  const Lookup<T, Width> table(geometry, pointers[1], pointers[2]);
  const auto width = width_of<Width>(geometry);
  auto* to = static_cast<T*>(pointers[0]);
  for (std::size_t r = 0, rows = geometry.rows; r < rows; ++r, to += width) {
    if constexpr (std::same_as<T, bool>) {
      std::copy_n(table.take(r), std::size_t{width}, to);
    } else {
      move_row(Replace(), to, table.take(r), width);
    }
  }
}

template <class T, class Width>
void scatter(const Geometry& geometry, const Pointers& pointers) {
  const Lookup<T, Width> table(geometry, pointers[0], pointers[2]);
  const auto width = width_of<Width>(geometry);
  const auto* from = static_cast<const T*>(pointers[1]);
  for (std::size_t r = 0, rows = geometry.rows; r < rows; ++r, from += width) {
    move_row(AddTo(), table.take(r), from, width);
  }
}

template <class T, class Width>
void scatter_chains(const Geometry& geometry, const Pointers& pointers) {
  const Lookup<T, Width> table(geometry, pointers[0], pointers[2]);
  const auto width = width_of<Width>(geometry);
  const auto* from = static_cast<const T*>(pointers[1]);
  const auto* adjoints = static_cast<const T*>(pointers[3]);
  for (std::size_t r = 0, rows = geometry.rows; r < rows; ++r, from += width) {
    // Only with a zero or an infinite adjoint can a chain differ from a product.
    if (const T adjoint = adjoints[r]; HWY_LIKELY(std::isnormal(adjoint))) {
      move_row(AddScaled<T>{adjoint}, table.take(r), from, width);
    } else {
      move_row(AddChained<T>{adjoint}, table.take(r), from, width);
    }
  }
}

template <class T>
struct RowMoves {
  static Kernel find_gather(const Geometry& geometry) {
    return geometry.width == 1 ? &gather<T, One> : &gather<T, std::size_t>;
  }
  static Kernel find_scatter(const Geometry& geometry) {
    return geometry.width == 1 ? &scatter<T, One> : &scatter<T, std::size_t>;
  }
  static Kernel find_scatter_chains(const Geometry& geometry) {
    return geometry.width == 1 ? &scatter_chains<T, One> : &scatter_chains<T, std::size_t>;
  }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::detail {

Kernel find_gather(DType dtype, const Geometry& geometry) {
  return with_element_type(dtype, [&]<class T>(T) -> Kernel {
    return SWITCHBACK_DISPATCH(RowMoves<T>::find_gather)(geometry);
  });
}

Kernel find_scatter(DType dtype, const Geometry& geometry) {
  if (dtype == DType::int64) {
    return SWITCHBACK_DISPATCH(RowMoves<std::int64_t>::find_scatter)(geometry);
  }
  return dtype == DType::float32 ? SWITCHBACK_DISPATCH(RowMoves<float>::find_scatter)(geometry)
                                 : SWITCHBACK_DISPATCH(RowMoves<double>::find_scatter)(geometry);
}

Kernel find_scatter_of_chains(DType dtype, const Geometry& geometry) {
  return dtype == DType::float32
             ? SWITCHBACK_DISPATCH(RowMoves<float>::find_scatter_chains)(geometry)
             : SWITCHBACK_DISPATCH(RowMoves<double>::find_scatter_chains)(geometry);
}

}  // namespace switchback::detail
#endif
