#include "engine/fetching.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <utility>

namespace switchback::detail {
namespace {

/// Shares the stream among all the steps that can fetch, if one of them reads it and they are free.
/// Returns whether it did.
bool share_among_steps(TileLoop& loop, const Address& stream) {
  auto fetchers =
      loop.body | std::views::filter([](const Step& step) { return step.fetching_time != 0; });
  const auto reads_it = [&](const Step& step) {
    return step.geometry.fetched_bytes == 0 &&
           (step.arrays[1] == stream || step.arrays[2] == stream);
  };
  const std::ptrdiff_t tile_bytes = stream.advance * static_cast<std::ptrdiff_t>(loop.tile_rows);
  if (std::ranges::none_of(fetchers, reads_it)) {
    return false;
  }
  const float time = std::ranges::fold_left(fetchers | std::views::transform(&Step::fetching_time),
                                            0.0F, std::plus());
  Address next = stream;
  next.offset += tile_bytes;
  for (Step& step : fetchers) {
    step.arrays.back() = next;
    step.geometry.fetched_bytes = static_cast<std::uint32_t>(
        std::ceil(static_cast<float>(tile_bytes) * step.fetching_time / time));
    next.offset += step.geometry.fetched_bytes;
  }
  return true;
}

}  // namespace

void assign_fetching(TileLoop& loop) {
  // A larger tile would push the present one out of the cache.
  constexpr std::ptrdiff_t largest_tile = 1 << 18;
  // From the last level of cache, asking between the steps costs as much as it gains.
  constexpr std::ptrdiff_t last_cache_bytes = 4 << 20;
  std::ranges::stable_sort(loop.streams, std::greater(), &Address::advance);
  for (const Address& stream : std::exchange(loop.streams, {})) {
    if (stream.advance * static_cast<std::ptrdiff_t>(loop.tile_rows) > largest_tile) {
      continue;
    }
    const bool is_shared = share_among_steps(loop, stream);
    if (!is_shared &&
        stream.advance * static_cast<std::ptrdiff_t>(loop.extent) > last_cache_bytes) {
      loop.streams.push_back(stream);
    }
  }
}

}  // namespace switchback::detail
