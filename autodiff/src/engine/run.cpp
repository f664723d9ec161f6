#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "engine/memory.hpp"
#include "engine/per_thread.hpp"
#include "engine/plan.hpp"

namespace switchback::detail {
namespace {

/// Spares a short plan the allocator. No kernel runs a plan, so one for each thread is enough.
struct SmallWorkspace {
#ifdef __SANITIZE_ADDRESS__
  static constexpr std::size_t size = 0;  // so that an overrun is seen
#else
  static constexpr std::size_t size = 64 << 10;
#endif

  alignas(cache_line) std::array<std::byte, size> bytes;
  std::vector<std::byte*> bases;
  std::vector<std::ptrdiff_t> shifts;
};

/// Where one thread is in a plan.
struct Cursor {
  std::byte* const* bases;
  const std::ptrdiff_t* shifts;
  std::array<std::ptrdiff_t, 3> counters{};

  void set(Counter counter, std::size_t value) {
    counters[static_cast<std::size_t>(counter)] = static_cast<std::ptrdiff_t>(value);
  }

  /// Where the address is while all the counters are 0.
  [[nodiscard]] std::byte* resolve_start(const Address& address) const {
    return bases[address.base] + (shifts[address.shift] + address.offset);
  }

  [[nodiscard]] std::byte* resolve(const Address& address) const {
    return resolve_start(address) +
           address.advance * counters[static_cast<std::size_t>(address.counter)];
  }
};

/// Counts through the outer loops like an odometer.
void run_outer_loops(const Step& step, Pointers pointers) {
  const auto move = [&](const StridedLoop& loop, std::ptrdiff_t count) {
    for (std::size_t k = 0; k < pointers.size(); ++k) {
      pointers[k] = static_cast<std::byte*>(pointers[k]) + count * loop.stride[k];
    }
  };
  std::array<std::size_t, max_rank + 1> indices;  // NOLINT(*-member-init): only some are used
  std::fill_n(indices.begin(), step.outer.size(), 0);
  while (true) {
    step.kernel(step.geometry, pointers);
    std::size_t level = 0;
    while (++indices[level] == step.outer[level].extent) {
      move(step.outer[level], 1 - static_cast<std::ptrdiff_t>(indices[level]));
      indices[level] = 0;
      if (++level == step.outer.size()) {
        return;
      }
    }
    move(step.outer[level], 1);
  }
}

template <auto Resolve = &Cursor::resolve>
void run_step(const Step& step, const Cursor& cursor) {
  Pointers pointers{(cursor.*Resolve)(step.arrays[0]), (cursor.*Resolve)(step.arrays[1]),
                    (cursor.*Resolve)(step.arrays[2]), (cursor.*Resolve)(step.arrays[3])};
  std::ptrdiff_t row = cursor.counters[static_cast<std::size_t>(Counter::row)];
  if (step.reads_row) {
    pointers.back() = &row;
  }
  if (step.outer.empty()) {
    step.kernel(step.geometry, pointers);
  } else {
    run_outer_loops(step, pointers);
  }
}

void run_steps(const std::vector<Step>& steps, const Cursor& cursor) {
  for (const Step& step : steps) {
    run_step(step, cursor);
  }
}

/// Memory would be idle while a tile is in cache, so each step first asks for a share of the next.
void run_steps_fetching_ahead(const TileLoop& loop, const Cursor& cursor) {
  const std::size_t steps = loop.body.size();
  for (std::size_t i = 0; i < steps; ++i) {
    for (const Address& stream : loop.streams) {
      const std::size_t tile_bytes = loop.tile_rows * static_cast<std::size_t>(stream.advance);
      const std::size_t share = round_up(tile_bytes / steps + 1, cache_line);
      const std::byte* next_tile = cursor.resolve(stream) + tile_bytes;
      for (std::size_t at = i * share; at < std::min(tile_bytes, (i + 1) * share);
           at += cache_line) {
        __builtin_prefetch(next_tile + at, 0, 2);
      }
    }
    run_step(loop.body[i], cursor);
  }
}

/// Sets the array's rows from `first` to `end` to zero.
void clear_rows(const Clearing& array, const Cursor& cursor, std::size_t first, std::size_t end) {
  const auto row_bytes = static_cast<std::size_t>(array.start.advance);
  if (first < end) {
    std::memset(cursor.resolve_start(array.start) + first * row_bytes, 0,
                (end - first) * row_bytes);
  }
}

/// The rows that two chunks may both add into.
void clear_seams(const TileLoop& loop, const Cursor& cursor) {
  for (const Clearing& array : loop.clearings) {
    for (std::size_t chunk = 0; chunk <= loop.chunks(); ++chunk) {
      const std::size_t row = std::min(loop.extent, chunk * loop.chunk_rows);
      clear_rows(array, cursor, row, row + array.slack);
    }
  }
}

void run_chunk(const TileLoop& loop, std::size_t chunk, Cursor cursor) {
  cursor.set(Counter::chunk, chunk);
  run_steps(loop.opening, cursor);
  const std::size_t end = std::min(loop.extent, (chunk + 1) * loop.chunk_rows);
  for (std::size_t row = chunk * loop.chunk_rows; row < end; row += loop.tile_rows) {
    cursor.set(Counter::row, row);
    for (const Clearing& array : loop.clearings) {
      clear_rows(array, cursor, row + array.slack,
                 std::min(end, row + array.slack + loop.tile_rows));
    }
    if (!loop.streams.empty() && row + 2 * loop.tile_rows <= end) {
      run_steps_fetching_ahead(loop, cursor);
    } else {
      run_steps(row + loop.tile_rows <= end ? loop.body : loop.last_body, cursor);
    }
  }
}

/// Whether chunks that are not neighbours write to different memory.
bool only_neighbours_overlap(const TileLoop& loop, const Cursor& cursor) {
  return std::ranges::all_of(loop.overlaps, [&](const auto& pair) {
    const std::ptrdiff_t distance = cursor.resolve(pair.first) - cursor.resolve(pair.second);
    const auto half_chunk = static_cast<std::ptrdiff_t>(loop.chunk_rows / 2);
    return std::abs(distance) <= half_chunk * std::abs(pair.first.advance);
  });
}

void run_loop(const TileLoop& loop, const Cursor& cursor, std::size_t threads) {
  const std::size_t chunks = loop.chunks();
  const bool is_parallel = threads > 1 && chunks > 1 && only_neighbours_overlap(loop, cursor);
  clear_seams(loop, cursor);
  // Overlapping chunks take turns: first the even ones, then the odd.
  const std::size_t turns = loop.overlaps.empty() ? 1 : 2;
  for (std::size_t turn = 0; turn < turns; ++turn) {
    if (is_parallel) {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
      for (std::size_t chunk = turn; chunk < chunks; chunk += turns) {
        Cursor own = cursor;
        own.set(Counter::thread, static_cast<std::size_t>(omp_get_thread_num()));
        run_chunk(loop, chunk, own);
      }
    } else {
      for (std::size_t chunk = turn; chunk < chunks; chunk += turns) {
        run_chunk(loop, chunk, cursor);
      }
    }
  }
}

std::size_t thread_count(const Plan& plan) {
  if (plan.max_chunks == 1) {
    return 1;
  }
  return std::min(plan.max_chunks, static_cast<std::size_t>(omp_get_max_threads()));
}

std::byte* as_base(const void* array) {
  // Steps write only to outputs and the workspace.
  return static_cast<std::byte*>(const_cast<void*>(array));  // NOLINT(*-const-cast)
}

/// It finds a workspace itself if it is given none.
void run_phases(const Plan& plan, std::span<const Phase> phases,
                std::span<const void* const> arrays, void* workspace) {
  const std::size_t threads = thread_count(plan);
  SmallWorkspace& small = PerThread<SmallWorkspace>::get();
  std::shared_ptr<void> own;
  if (workspace == nullptr) {
    const std::size_t bytes = workspace_bytes(plan);
    own = bytes > SmallWorkspace::size ? allocate_aligned(bytes) : nullptr;
    workspace = own ? own.get() : small.bytes.data();
  }

  std::vector<std::byte*>& bases = small.bases;
  bases.resize(Address::first_input + arrays.size());
  bases[Address::workspace] = as_base(workspace);
  bases[Address::literals] = as_base(plan.literals.data());
  std::ranges::transform(arrays, bases.begin() + Address::first_input, as_base);

  std::vector<std::ptrdiff_t>& shifts = small.shifts;
  shifts.resize(1 + plan.shifts.size());
  for (std::size_t i = 0; i < plan.shifts.size(); ++i) {
    const Shift& shift = plan.shifts[i];
    const std::int64_t start = *static_cast<const std::int64_t*>(arrays[shift.input]);
    shifts[i + 1] = shifts[shift.parent] + start * shift.bytes;
  }

  const Cursor cursor{.bases = bases.data(), .shifts = shifts.data()};
  for (const Phase& phase : phases) {
    for (const Step& step : phase.steps) {
      run_step<&Cursor::resolve_start>(step, cursor);
    }
    if (phase.loop.extent != 0) {
      run_loop(phase.loop, cursor, threads);
    }
  }
}

}  // namespace

std::size_t workspace_bytes(const Plan& plan) {
  return plan.shared_bytes + thread_count(plan) * plan.scratch_bytes;
}

void run(const Plan& plan, std::span<const void* const> arrays) {
  run_phases(plan, plan.phases, arrays, nullptr);
}

void run_to_pause(const Plan& plan, std::span<const void* const> arrays, void* workspace) {
  const std::size_t count = std::min(plan.first_late_phase, plan.phases.size());
  run_phases(plan, std::span(plan.phases).first(count), arrays, workspace);
}

void resume(const Plan& plan, std::span<const void* const> arrays, void* workspace) {
  run_phases(plan, std::span(plan.phases).subspan(plan.first_late_phase), arrays, workspace);
}

}  // namespace switchback::detail
