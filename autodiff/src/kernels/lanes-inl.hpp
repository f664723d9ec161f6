// Functions of single numbers, applied to the lanes of packs.
#if defined(SWITCHBACK_LANES_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_LANES_INL_HPP
#undef SWITCHBACK_LANES_INL_HPP
#else
#define SWITCHBACK_LANES_INL_HPP
#endif

#include "kernels/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

template <class T>
HWY_INLINE T lane(Pack<T> x, std::size_t index) {
  std::array<T, Pack<T>::lanes> lanes{};
  x.store(lanes.data());
  return lanes[index];
}

template <class T, std::same_as<Pack<T>>... More>
HWY_INLINE Pack<T> each_lane(auto function, Pack<T> x, More... more) {
  std::array<T, Pack<T>::lanes> result{};
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i] = static_cast<T>(function(lane(x, i), lane(more, i)...));
  }
  return Pack<T>::load(result.data());
}

/// `usual`, with function(x...) in the `rare` lanes that a SIMD formula does not serve.
template <class T, std::same_as<Pack<T>>... Operands>
HWY_INLINE Pack<T> patched(Pack<T> usual, Truth<T> rare, auto function, Operands... x) {
  if (HWY_LIKELY(!any(rare))) {
    return usual;
  }
  const auto patch = [function](T is_rare, T kept, auto... operands) {
    return is_rare != 0 ? static_cast<T>(function(operands...)) : kept;
  };
  return each_lane(patch, where(rare, 1, 0), usual, x...);
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
