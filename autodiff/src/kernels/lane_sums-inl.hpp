// The sums of the lanes of several packs, which take fewer shuffles together than one by one.
#if defined(SWITCHBACK_LANE_SUMS_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_LANE_SUMS_INL_HPP
#undef SWITCHBACK_LANE_SUMS_INL_HPP
#else
#define SWITCHBACK_LANE_SUMS_INL_HPP
#endif

#include "kernels/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR

/// Adds the halves of a vector until 128 bits are left.
template <class Tag>
HWY_INLINE auto narrowed(Tag /*tag*/, hn::Vec<Tag> vector) {
  if constexpr (sizeof(vector) <= 16) {
    return vector;
  } else {
    const hn::Half<Tag> half;
    return narrowed(half, hn::Add(hn::LowerHalf(half, vector), hn::UpperHalf(half, vector)));
  }
}

/// Lane i holds the sum of packs[i * Step], for `Count` packs; or a part of it, if they are too few
/// to fill the lanes.
template <std::size_t Count, std::size_t Step, class T>
HWY_INLINE auto interleaved_sums(const Pack<T>* packs) {
  if constexpr (Count == 1) {
    return narrowed(typename Pack<T>::Tag(), packs->raw);
  } else {
    const hn::Full128<T> tag;
    const auto even = interleaved_sums<Count / 2, 2 * Step>(packs);
    const auto odd = interleaved_sums<Count / 2, 2 * Step>(packs + Step);
    return hn::Add(hn::InterleaveLower(tag, even, odd), hn::InterleaveUpper(tag, even, odd));
  }
}

#endif

/// Writes or adds the sum of each pack to an element of `to`. If one may be NaN, it writes none
/// and returns false.
template <class T, std::size_t Count>
HWY_INLINE bool store_lane_sums(const Packs<T, Count>& packs, T* to, bool accumulate) {
  if (HWY_UNLIKELY(may_hold_nan(packs))) {
    return false;
  }
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < Count; ++i) {
    to[i] = accumulate ? to[i] + sum_of_lanes(packs[i]) : sum_of_lanes(packs[i]);
  }
#else
  const hn::Full128<T> tag;
  constexpr std::size_t together = hn::MaxLanes(hn::Full128<T>());
  static_assert(Count % together == 0);
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < Count; i += together) {
    const auto sums = interleaved_sums<together, 1>(&packs[i]);
    hn::StoreU(accumulate ? hn::Add(hn::LoadU(tag, to + i), sums) : sums, tag, to + i);
  }
#endif
  return true;
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
