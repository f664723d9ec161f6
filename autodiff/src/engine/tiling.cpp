#include "engine/tiling.hpp"

#include <algorithm>
#include <bit>

#include "engine/memory.hpp"

namespace switchback::detail {
namespace {

/// A handful of temporaries of this size fit in the first-level cache.
constexpr std::size_t tile_bytes = 6 << 10;
/// Of data that is only read. With more, the next tile could not be fetched while this one is used.
constexpr std::size_t data_bytes = 16 << 10;
/// If no other loop is this long, the lanes tend to run along the rows, and many repay the start
/// of each run.
constexpr std::size_t narrow = 32;
constexpr std::size_t lane_rows = 96;
constexpr std::size_t product_rows = 32;
/// A large product packs an operand on each call, which only many rows repay.
constexpr std::size_t large_product_rows = 1024;

constexpr double max_chunks = 32;
/// In additions. Less than this does not repay waking a thread.
constexpr double min_chunk_work = 0x1p18;

/// In additions. A shorter loop ends before idle threads stop spinning.
constexpr double spinning_work = 0x1p25;

struct Demands {
  std::size_t row_bytes = 1;       ///< of the widest temporary
  std::size_t data_row_bytes = 1;  ///< of the widest operand
  std::size_t longest_other_loop = 1;
  bool has_product = false;
  bool has_large_product = false;
  double work = 0;
  double partial_elements = 0;
};

Demands demands_of(const Graph& graph, const Schedule& schedule, const FusedLoop& loop) {
  const auto row_bytes = [&](const Instruction& value) {
    return value.size() / loop.extent * element_bytes(value.dtype);
  };
  Demands demands;
  for (const ValueId id : loop.members) {
    const Instruction& member = graph[id];
    const Dimension& tiled = schedule.roles[id].tiled;
    if (is_view(*member.op)) {
      continue;
    }
    const Dimensions loops = dimensions(graph, member);
    const bool is_product = member.kind() == OpKind::matmul;
    demands.has_product = demands.has_product || is_product;
    demands.has_large_product =
        demands.has_large_product || (is_product && is_large_product(loops));
    demands.work += visits(graph, member) * member.op->cost;
    if (tiled.axis[0] == none) {
      demands.partial_elements += static_cast<double>(member.size());
    } else if (schedule.roles[id].streams) {
      demands.row_bytes = std::max(demands.row_bytes, row_bytes(member));
    }
    for (std::size_t k = 0; k < member.operands.size(); ++k) {
      if (tiled.axis[k + 1] != none) {
        demands.data_row_bytes =
            std::max(demands.data_row_bytes, row_bytes(graph[member.operands[k]]));
      }
    }
    for (const Dimension& other : loops) {
      if (other.axis != tiled.axis) {
        demands.longest_other_loop = std::max(demands.longest_other_loop, other.extent);
      }
    }
  }
  return demands;
}

/// Whether all of a loop is so near the cache's size that tiles would only add calls.
bool is_short(const Demands& demands, std::size_t extent) {
  return extent * demands.row_bytes <= 2 * tile_bytes &&
         extent * demands.data_row_bytes <= 8 * data_bytes;
}

std::size_t rows_for(const Demands& demands) {
  if (demands.has_large_product) {
    return large_product_rows;
  }
  const std::size_t rows =
      std::min(tile_bytes / demands.row_bytes, data_bytes / demands.data_row_bytes);
  const bool is_narrow = demands.longest_other_loop < narrow && demands.row_bytes <= tile_bytes;
  return std::max(rows, demands.has_product ? product_rows : is_narrow ? lane_rows : 1);
}

std::size_t chunks_for(const Demands& demands, bool is_beside_blas) {
  if (demands.has_large_product || (is_beside_blas && demands.work < spinning_work)) {
    return 1;  // those have threads of their own
  }
  // Each chunk clears and merges its own partial results.
  const double affordable = demands.work / std::max(min_chunk_work, 64 * demands.partial_elements);
  return std::bit_floor(static_cast<std::size_t>(std::clamp(affordable, 1.0, max_chunks)));
}

std::size_t divide_up(std::size_t value, std::size_t divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace

TileLoop size_tiles(const Graph& graph, const Schedule& schedule, const FusedLoop& loop,
                    bool is_beside_blas) {
  constexpr std::size_t widest_pack = 16;
  const Demands demands = demands_of(graph, schedule, loop);
  const std::size_t wanted = is_short(demands, loop.extent) ? loop.extent : rows_for(demands);
  // Tiles of equal size, so that the last one is not a sliver.
  const std::size_t tiles = std::max<std::size_t>(1, (loop.extent + wanted / 2) / wanted);
  std::size_t rows = divide_up(loop.extent, tiles);
  if (rows >= widest_pack) {
    rows = round_up(rows, widest_pack);
  }
  TileLoop result;
  result.extent = loop.extent;
  result.tile_rows = rows;
  result.chunk_rows =
      rows * divide_up(divide_up(loop.extent, rows), chunks_for(demands, is_beside_blas));
  return result;
}

}  // namespace switchback::detail
