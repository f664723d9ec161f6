// A compiled graph: kernel calls with their addresses worked out.
#pragma once

#include <span>
#include <switchback/engine/settings.hpp>
#include <vector>

#include "engine/graph.hpp"

namespace switchback::detail {

/// What an address moves along with.
enum class Counter : std::uint8_t { row, chunk, thread };

/// bases[base] + shifts[shift] + offset + advance * counter, in bytes.
struct Address {
  // The bases are these two, then the inputs, then the outputs.
  static constexpr std::uint32_t workspace = 0;
  static constexpr std::uint32_t literals = 1;
  static constexpr std::uint32_t first_input = 2;

  std::uint32_t base = workspace;
  std::uint32_t shift = 0;
  std::ptrdiff_t offset = 0;
  std::ptrdiff_t advance = 0;
  Counter counter = Counter::row;

  friend bool operator==(const Address&, const Address&) = default;
};

/// The part of an address that a slice's start adds: shifts[parent] + inputs[input] * bytes.
/// Starts are inputs, so that a moving window reuses its plan. Shift 0 is 0.
struct Shift {
  std::uint32_t parent = 0;
  std::size_t input = 0;
  std::ptrdiff_t bytes = 0;
};

/// A loop, with each array's stride along it.
struct StridedLoop {
  std::size_t extent = 1;
  PerArray<std::ptrdiff_t> stride{};
};

struct Step {
  Kernel kernel = nullptr;
  PerArray<Address> arrays{};
  Geometry geometry;
  /// The operands that lie exactly as the result does, so that it may take the place of one.
  PerArray<bool> matches_result{};
  /// Whether the last pointer is to the position of the tile's first row, a std::ptrdiff_t.
  bool reads_row = false;
  /// The kernel's time in additions, if it can fetch memory for later steps meanwhile; else 0.
  float fetching_time = 0;
  std::vector<StridedLoop> outer;  ///< loops beyond the kernel's own, with strides in bytes
};

/// An array that windows add into, whose rows are set to zero just before a tile reaches them.
struct Clearing {
  Address start;      ///< with the bytes of a row as its `advance`
  std::size_t slack;  ///< how many more rows the array has than the loop
};

/// Tiles are grouped into chunks. The grouping depends on shapes alone, and partial results are
/// merged in order, so that every number of threads gives the same bits.
struct TileLoop {
  std::size_t extent = 0;
  std::size_t tile_rows = 1;
  std::size_t chunk_rows = 1;
  std::vector<Clearing> clearings;
  std::vector<Step> opening;    ///< at the start of each chunk
  std::vector<Step> body;       ///< for each full tile
  std::vector<Step> last_body;  ///< for a shorter last tile
  /// The large arrays that the loop goes through in order, whose next tile is fetched between
  /// the steps.
  std::vector<Address> streams;
  /// Pairs of windows that add into one array. Their chunks can overlap.
  std::vector<std::pair<Address, Address>> overlaps;

  [[nodiscard]] std::size_t chunks() const { return (extent + chunk_rows - 1) / chunk_rows; }
};

/// Steps that run once, then a loop, which may be empty.
struct Phase {
  std::vector<Step> steps;
  TileLoop loop;
};

struct Plan {
  struct Output {
    DType dtype;
    Shape shape;
  };

  [[nodiscard]] bool pauses() const { return first_late_phase != none; }

  std::vector<Phase> phases;
  std::size_t first_late_phase = none;
  std::vector<Shift> shifts;
  std::vector<std::int64_t> literals;
  std::vector<Output> outputs;
  std::size_t input_count = 0;
  std::size_t step_count = 0;
  std::size_t shared_bytes = 0;   ///< the workspace starts with this much for all threads
  std::size_t scratch_bytes = 0;  ///< and goes on with this much for each
  std::size_t max_chunks = 1;
  std::vector<std::uint8_t> notes;  ///< what its maker wants to find with it in the cache
};

Plan compile(const Graph& graph, Engine engine);

/// Runs `plan`. `arrays` holds its inputs, then the row-major arrays that receive its outputs.
void run(const Plan& plan, std::span<const void* const> arrays);

std::size_t workspace_bytes(const Plan& plan);

/// Runs what needs no late input. A `workspace` is needed only in order to resume.
void run_to_pause(const Plan& plan, std::span<const void* const> arrays, void* workspace);
void resume(const Plan& plan, std::span<const void* const> arrays, void* workspace);

}  // namespace switchback::detail
