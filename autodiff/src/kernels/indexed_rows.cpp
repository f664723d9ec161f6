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
  [[nodiscard]] HWY_INLINE Pack<T> value(Pack<T> old, Pack<T> moved) const {
    return old + scale * moved;
  }

  T scale;
};

template <class T>
struct AddChained {
  [[nodiscard]] HWY_INLINE Pack<T> value(Pack<T> old, Pack<T> moved) const {
    return old + chain(Pack<T>(adjoint), moved);
  }

  T adjoint;
};

/// Rows that are wider than a pack end with one that overlaps the rest, which needs no mask.
template <class Rule, class T>
HWY_INLINE void move_row(Rule rule, T* to, const T* from, std::size_t width) {
  using P = Pack<T>;
  if (width < P::lanes) {
    for (std::size_t i = 0; i < width; ++i) {
      to[i] = hn::GetLane(rule.value(P(to[i]), P(from[i])).raw);
    }
    return;
  }
  const std::size_t last = width - P::lanes;
  const P end = rule.value(P::load(to + last), P::load(from + last));
  for (std::size_t i = 0; i < last; i += P::lanes) {
    rule.value(P::load(to + i), P::load(from + i)).store(to + i);
  }
  end.store(to + last);
}

/// The rows of a table that the indices name.
template <class T>
class Lookup {
 public:
  HWY_INLINE Lookup(const Geometry& geometry, void* table, const void* indices)
      : table_(static_cast<T*>(table)),
        indices_(static_cast<const std::int64_t*>(indices)),
        width_(geometry.width),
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
  std::size_t width_;
  std::int64_t table_rows_;
  std::size_t fetched_rows_;
};

template <class T>
void gather(const Geometry& geometry, const Pointers& pointers) {
  const Lookup<T> table(geometry, pointers[1], pointers[2]);
  const std::size_t width = geometry.width;
  auto* to = static_cast<T*>(pointers[0]);
  for (std::size_t r = 0, rows = geometry.rows; r < rows; ++r, to += width) {
    if constexpr (std::same_as<T, bool>) {
      std::copy_n(table.take(r), width, to);
    } else {
      move_row(Replace(), to, table.take(r), width);
    }
  }
}

template <class T>
void scatter(const Geometry& geometry, const Pointers& pointers) {
  const Lookup<T> table(geometry, pointers[0], pointers[2]);
  const std::size_t width = geometry.width;
  const auto* from = static_cast<const T*>(pointers[1]);
  for (std::size_t r = 0, rows = geometry.rows; r < rows; ++r, from += width) {
    move_row(AddTo(), table.take(r), from, width);
  }
}

template <class T>
void scatter_chains(const Geometry& geometry, const Pointers& pointers) {
  const Lookup<T> table(geometry, pointers[0], pointers[2]);
  const std::size_t width = geometry.width;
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

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback::detail {

Kernel find_gather(DType dtype, const Geometry& /*geometry*/) {
  return with_element_type(dtype,
                           []<class T>(T) -> Kernel { return SWITCHBACK_DISPATCH(gather<T>); });
}

Kernel find_scatter(DType dtype, const Geometry& /*geometry*/) {
  if (dtype == DType::int64) {
    return SWITCHBACK_DISPATCH(scatter<std::int64_t>);
  }
  return dtype == DType::float32 ? SWITCHBACK_DISPATCH(scatter<float>)
                                 : SWITCHBACK_DISPATCH(scatter<double>);
}

Kernel find_scatter_of_chains(DType dtype, const Geometry& /*geometry*/) {
  return dtype == DType::float32 ? SWITCHBACK_DISPATCH(scatter_chains<float>)
                                 : SWITCHBACK_DISPATCH(scatter_chains<double>);
}

}  // namespace switchback::detail
#endif
