// The loop of every reduction kernel.
#if defined(SWITCHBACK_REDUCE_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_REDUCE_INL_HPP
#undef SWITCHBACK_REDUCE_INL_HPP
#else
#define SWITCHBACK_REDUCE_INL_HPP
#endif

#include <cmath>

#include "kernels/lane_sums-inl.hpp"
#include "kernels/map-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// Folds by addition.
struct Adding {
  template <class T>
  static constexpr T identity = 0;

  static HWY_INLINE auto combine(auto a, auto b) { return a + b; }
  static HWY_INLINE auto across(auto pack) { return sum_of_lanes(pack); }
};

/// Folds to the largest.
struct Maximizing {
  template <class T>
  static constexpr T identity =
      std::numeric_limits<T>::has_infinity ? -std::numeric_limits<T>::infinity()
                                           : std::numeric_limits<T>::lowest();

  static HWY_INLINE auto combine(auto a, auto b) { return maximum(a, b); }
  static HWY_INLINE auto across(auto pack) { return maximum_of_lanes(pack); }
};

/// The formula that returns its operand.
struct Itself {
  static constexpr std::size_t arity = 1;
  static HWY_INLINE auto value(auto x) { return x; }
};

/// Folds Term::value(operands...) along the lanes of each row. The result's lane stride is 0.
template <class Fold, class Term>
struct FoldLanes {
  static constexpr std::size_t arity = Term::arity;

  template <class T, class... Sources>
  static HWY_INLINE void run(const Geometry& geometry, T* result, Sources... sources) {
    const std::size_t rows = geometry.rows;
    const std::size_t width = geometry.width;
    const std::ptrdiff_t row_stride = geometry.row_stride[0];
    const bool accumulate = geometry.accumulate;
    const std::size_t rows_together = row_stride == 0 ? rows : 1;
    std::size_t first = 0;
    if constexpr (std::same_as<Fold, Adding> && std::floating_point<T>) {
      first = row_stride == 1 ? sum_in_fours(geometry, result, sources...) : 0;
    }
    for (; first < rows; first += rows_together) {
      T folded = fold_rows<Hasty<Term>, T>(first, rows_together, width, sources...);
      if (HasHastyForm<Term> && HWY_UNLIKELY(std::isnan(folded))) {
        folded = fold_rows<Term, T>(first, rows_together, width, sources...);
      }
      T* target = result + static_cast<std::ptrdiff_t>(first) * row_stride;
      *target =
          accumulate ? hn::GetLane(Fold::combine(Pack<T>(*target), Pack<T>(folded)).raw) : folded;
    }
  }

  /// Returns how many rows it has done.
  template <class T, class... Sources>
  static HWY_INLINE std::size_t sum_in_fours(const Geometry& geometry, T* result,
                                             Sources... sources) {
    const std::size_t rows = geometry.rows;
    const std::size_t width = geometry.width;
    std::size_t first = 0;
    for (Packs<T, 4> totals; first + 4 <= rows; first += 4) {
      HWY_UNROLL(1)
      for (std::size_t r = 0; r < 4; ++r) {
        totals[r] = fold_row<Hasty<Term>, T>(width, sources.row(first + r)...);
      }
      if (!store_lane_sums(totals, result + first, geometry.accumulate)) {
        break;
      }
    }
    return first;
  }

  template <class Form, class T, class... Sources>
  static HWY_INLINE T fold_rows(std::size_t first, std::size_t rows, std::size_t width,
                                Sources... sources) {
    Pack<T> total(Fold::template identity<T>);
    for (std::size_t r = first; r < first + rows; ++r) {
      total = Fold::combine(total, fold_row<Form, T>(width, sources.row(r)...));
    }
    return Fold::across(total);
  }

  template <class Form, class T, class... Rows>
  static HWY_INLINE Pack<T> fold_row(std::size_t width, Rows... rows) {
    constexpr std::size_t lanes = Pack<T>::lanes;
    const Pack<T> identity(Fold::template identity<T>);
    Pack<T> total = identity;
    std::size_t i = 0;
    for (; i + 4 * lanes <= width; i += 4 * lanes) {
      const Pack<T> low =
          Fold::combine(Form::value(rows.at(i)...), Form::value(rows.at(i + lanes)...));
      const Pack<T> high = Fold::combine(Form::value(rows.at(i + 2 * lanes)...),
                                         Form::value(rows.at(i + 3 * lanes)...));
      total = Fold::combine(total, Fold::combine(low, high));
    }
    for (; i + lanes <= width; i += lanes) {
      total = Fold::combine(total, Form::value(rows.at(i)...));
    }
    if (const std::size_t count = width - i; count != 0) {
      const Pack<T> term = Form::value(rows.at(i, count)...);
      total = Fold::combine(total, where(Pack<T>::first(count), term, identity));
    }
    return total;
  }
};

/// Folds Term::value(operands...) lane by lane: over the rows, if the result's row stride is 0, and
/// with what the result holds. The result's lane stride is 1.
template <class Fold, class Term>
struct FoldRows {
  static constexpr std::size_t arity = Term::arity;

  template <class T, class... Sources>
  static HWY_INLINE void run(const Geometry& geometry, T* result, Sources... sources) {
    const std::size_t rows = geometry.rows;
    const std::ptrdiff_t row_stride = geometry.row_stride[0];
    const Block block{geometry.width, row_stride == 0 ? rows : 1, geometry.accumulate};
    for (std::size_t first = 0; first < rows; first += block.rows) {
      fold_block(block, first, result + static_cast<std::ptrdiff_t>(first) * row_stride,
                 sources...);
    }
  }

 private:
  struct Block {
    std::size_t width;
    std::size_t rows;
    bool accumulate;
  };

  static constexpr std::size_t columns = 4;

  /// What the packs from lane `i` on are to hold. False if the hasty form will not do.
  template <class T, class... Sources>
  static HWY_INLINE bool fold_group(Packs<T, columns>& totals, Block block, std::size_t first,
                                    std::size_t i, const T* result, Sources... sources) {
    constexpr std::size_t lanes = Pack<T>::lanes;
    HWY_UNROLL(4)
    for (std::size_t c = 0; c < columns; ++c) {
      totals[c] = Hasty<Term>::value(sources.row(first).at(i + c * lanes)...);
    }
    for (std::size_t r = first + 1; r < first + block.rows; ++r) {
      HWY_UNROLL(4)
      for (std::size_t c = 0; c < columns; ++c) {
        totals[c] =
            Fold::combine(totals[c], Hasty<Term>::value(sources.row(r).at(i + c * lanes)...));
      }
    }
    if (HasHastyForm<Term> && HWY_UNLIKELY(may_hold_nan(totals))) {
      return false;
    }
    if (block.accumulate) {
      HWY_UNROLL(4)
      for (std::size_t c = 0; c < columns; ++c) {
        totals[c] = Fold::combine(Pack<T>::load(result + i + c * lanes), totals[c]);
      }
    }
    return true;
  }

  /// Returns how many lanes it has done. A long rest is done as a group that overlaps the one
  /// before it, and so is read first and written last.
  template <class T, class... Sources>
  static HWY_INLINE std::size_t fold_groups(Block block, std::size_t first, T* result,
                                            Sources... sources) {
    constexpr std::size_t group = columns * Pack<T>::lanes;
    Packs<T, columns> last;
    clear(last);
    const bool has_last = block.width > group && block.width % group > Pack<T>::lanes &&
                          fold_group(last, block, first, block.width - group, result, sources...);
    std::size_t i = 0;
    for (Packs<T, columns> totals; i + group <= block.width; i += group) {
      if (!fold_group(totals, block, first, i, result, sources...)) {
        return i;
      }
      store(totals, result + i);
    }
    if (has_last) {
      store(last, result + block.width - group);
    }
    return has_last ? block.width : i;
  }

  template <class T, class... Sources>
  static HWY_INLINE void fold_block(Block block, std::size_t first, T* result, Sources... sources) {
    constexpr std::size_t lanes = Pack<T>::lanes;
    std::size_t i = fold_groups(block, first, result, sources...);
    for (; i < block.width; i += lanes) {
      const std::size_t count = std::min(lanes, block.width - i);
      Pack<T> total = Term::value(sources.row(first).at(i, count)...);
      for (std::size_t r = first + 1; r < first + block.rows; ++r) {
        total = Fold::combine(total, Term::value(sources.row(r).at(i, count)...));
      }
      if (block.accumulate) {
        total = Fold::combine(Pack<T>::load(result + i, count), total);
      }
      total.store(result + i, count);
    }
  }
};

template <class Fold, class Term, bool HasIntegers>
struct Reduction {
  static Kernel find_kernel(DType dtype, const Geometry& geometry) {
    return geometry.lane_stride[0] == 0
               ? find_loop<FoldLanes<Fold, Term>, HasIntegers>(dtype, geometry)
               : find_loop<FoldRows<Fold, Term>, HasIntegers>(dtype, geometry);
  }
};

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
