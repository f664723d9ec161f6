#include "engine/nest.hpp"

#include <algorithm>
#include <cmath>

#include "engine/memory.hpp"

namespace switchback::detail {
namespace {

using Loops = SmallVector<StridedLoop>;

/// Appends the next outer loop, merging it with the last one if every array allows it.
void append_outer(Loops& loops, const StridedLoop& loop) {
  bool continues = !loops.empty() && loops.back().extent != 1;
  for (std::size_t k = 0; continues && k < loop.stride.size(); ++k) {
    const StridedLoop& inner = loops.back();
    continues = loop.stride[k] == inner.stride[k] * static_cast<std::ptrdiff_t>(inner.extent);
  }
  if (continues) {
    loops.back().extent *= loop.extent;
  } else {
    loops.push_back(loop);
  }
}

/// Removes and returns the longest loop that `suits`, or a loop of extent 1.
template <class Predicate>
StridedLoop take_longest(Loops& loops, Predicate suits) {
  std::size_t best = none;
  for (std::size_t i = 0; i < loops.size(); ++i) {
    if (suits(loops[i]) && (best == none || loops[i].extent > loops[best].extent)) {
      best = i;
    }
  }
  if (best == none) {
    return {};
  }
  const StridedLoop loop = loops[best];
  loops.erase(best);
  return loop;
}

bool is_any(const StridedLoop& /*loop*/) {
  return true;
}

bool is_reduced(const StridedLoop& loop) {
  return loop.stride[0] == 0;
}

Nest assemble(const StridedLoop& lanes, const StridedLoop& rows, const StridedLoop& depth,
              const Loops& outer) {
  return {{lanes.extent, rows.extent, depth.extent, lanes.stride, rows.stride, depth.stride},
          {outer.begin(), outer.end()}};
}

/// See find_matmul for what its kernels expect.
Nest product_nest(const StridedLoop& lanes, Loops& loops) {
  if (is_reduced(lanes)) {
    const StridedLoop rows = take_longest(
        loops, [](const StridedLoop& loop) { return loop.stride[1] == 0 || loop.stride[2] == 0; });
    const StridedLoop depth = take_longest(loops, is_any);
    return assemble(lanes, rows, depth, loops);
  }
  const std::size_t wide = lanes.stride[1] == 0 ? 2 : 1;
  const StridedLoop depth = take_longest(loops, is_reduced);
  const StridedLoop rows =
      take_longest(loops, [&](const StridedLoop& loop) { return loop.stride[wide] == 0; });
  return assemble(lanes, rows, depth, loops);
}

Nest nest_of(const Task& task, const PerArray<Strides>& strides, const Layout& layout) {
  const Dimension& lanes = layout.lanes;
  const auto strided = [&](const Dimension& loop) {
    StridedLoop result{.extent = loop.extent};
    for (std::size_t k = 0; k <= task.operands.size(); ++k) {
      result.stride[k] = loop.axis[k] == none ? 0 : strides[k][loop.axis[k]];
    }
    return result;
  };
  if (layout.is_large_product) {
    const Dimension* last = task.loops.end() - 3;
    Loops batch;
    std::for_each(task.loops.begin(), last,
                  [&](const auto& loop) { batch.push_back(strided(loop)); });
    return assemble(strided(lanes), strided(last[0]), strided(last[2]), batch);
  }
  Loops loops{strided(lanes)};
  for (std::size_t i = task.loops.size(); i-- > 0;) {
    if (task.loops[i].axis != lanes.axis) {
      append_outer(loops, strided(task.loops[i]));
    }
  }
  const StridedLoop inner = loops[0];
  loops.erase(0);
  if (task.op->kind == OpKind::matmul) {
    return product_nest(inner, loops);
  }
  // Rows that are reduced are summed in registers.
  StridedLoop rows = take_longest(loops, is_reduced);
  if (rows.extent == 1) {
    // The next loop goes through memory in order, which repays a few more starts.
    constexpr std::size_t enough_rows = 4;
    const bool takes_next = loops.size() == 2 && loops[0].extent >= enough_rows;
    rows = take_longest(
        loops, [&](const StridedLoop& loop) { return !takes_next || &loop == loops.begin(); });
  }
  const StridedLoop depth = take_longest(loops, is_any);
  return assemble(inner, rows, depth, loops);
}

/// A rough count of processor cycles. It only has to rank layouts.
double estimated_time(const Task& task, const Nest& nest) {
  constexpr double call = 30;
  constexpr double row_start = 4;
  constexpr double sum_across_lanes = 8;
  constexpr double multiply_add_latency = 4;
  const Geometry& geometry = nest.geometry;
  const double packs = std::ceil(static_cast<double>(geometry.width * element_bytes(task.dtype)) /
                                 static_cast<double>(cache_line));
  const auto rows = static_cast<double>(geometry.rows);
  const auto depth = static_cast<double>(geometry.depth);
  const bool reduces_lanes = geometry.lane_stride[0] == 0;

  double layer = rows * (row_start + packs * task.op->cost);
  if (task.op->kind == OpKind::matmul && !reduces_lanes) {
    const double blocks = std::ceil(rows / 6) * std::ceil(packs / 4);
    layer = std::max(blocks * multiply_add_latency, rows * packs / 2) +
            (blocks * call + rows * packs) / depth;
  } else if (reduces_lanes) {
    layer += sum_across_lanes * (geometry.row_stride[0] == 0 ? 1 : rows);
  }
  double time = call + depth * layer;
  for (const StridedLoop& loop : nest.outer) {
    time *= static_cast<double>(loop.extent);
  }
  return time;
}

Layout large_product_layout(const Task& task, const std::optional<Destination>& destination) {
  const Dimension& columns = task.loops[task.loops.size() - 2];
  const bool fits = !destination || destination->view.strides[columns.axis[0]] == 1;
  return {.lanes = columns, .needs_copy = {!fits}, .is_large_product = true};
}

/// A product whose rows are long enough for the lanes will most likely be read by rows.
bool is_turned_needlessly(const Task& task, const Dimension& lanes) {
  constexpr std::size_t long_row = 16;
  return task.op->kind == OpKind::matmul && lanes.axis[0] != none &&
         lanes.axis[0] + 1 < task.shape.size() && task.shape.back() >= long_row;
}

struct Candidate {
  Layout layout;
  double time = 0;
};

Candidate try_lanes(const Task& task, const Dimension& lanes,
                    const std::optional<Destination>& destination, const CopyCost& copy_cost) {
  Candidate candidate{.layout = {.lanes = lanes}};
  PerArray<Strides> strides;
  const bool fits =
      destination && (lanes.axis[0] == none || destination->view.stride(lanes.axis[0]) == 1);
  strides[0] = fits ? destination->view.strides : dense_strides(task.shape, lanes.axis[0]);
  if (destination && !fits) {
    candidate.layout.needs_copy[0] = true;
    // A copy can add into the destination, but cannot take the larger of the two.
    const bool can_copy = !destination->accumulate || task.op->identity == 0;
    candidate.time += can_copy ? static_cast<double>(element_count(task.shape)) : HUGE_VAL;
  }
  if (!destination && is_turned_needlessly(task, lanes)) {
    candidate.time += static_cast<double>(element_count(task.shape)) / 2;
  }
  for (std::size_t k = 1; k <= task.operands.size(); ++k) {
    const View& operand = task.operands[k - 1];
    const std::size_t axis = lanes.axis[k];
    const bool may_repeat = task.op->kind != OpKind::matmul || axis == none;
    strides[k] = operand.strides;
    if (operand.stride(axis) != 1 && (!may_repeat || operand.stride(axis) != 0)) {
      candidate.layout.needs_copy[k] = true;
      strides[k] = copied_strides(operand, axis);
      candidate.time += copy_cost(operand, axis) *
                        static_cast<double>(element_count(without_repeats(operand, axis).shape));
    }
  }
  candidate.time += estimated_time(task, nest_of(task, strides, candidate.layout));
  return candidate;
}

}  // namespace

Layout choose_layout(const Task& task, const std::optional<Destination>& destination,
                     const CopyCost& copy_cost) {
  const bool is_product = task.op->kind == OpKind::matmul;
  if (is_product && is_large_product(task.loops)) {
    return large_product_layout(task, destination);
  }
  Candidate best{.layout = {}, .time = HUGE_VAL};
  for (const Dimension& lanes : task.loops) {
    const bool is_batch = is_product && std::ranges::count(lanes.axis, none) == 1;
    if (!is_batch) {
      const Candidate candidate = try_lanes(task, lanes, destination, copy_cost);
      best = candidate.time <= best.time ? candidate : best;
    }
  }
  return best.layout;
}

Strides copied_strides(const View& view, std::size_t axis) {
  const Shape distinct = without_repeats(view, axis).shape;
  Strides strides = dense_strides(distinct, axis);
  for (std::size_t i = 0; i < strides.size(); ++i) {
    strides[i] = distinct[i] == 1 ? 0 : strides[i];
  }
  return strides;
}

Nest make_nest(const Task& task, const View& result, const Layout& layout) {
  PerArray<Strides> strides{result.strides};
  for (std::size_t k = 0; k < task.operands.size(); ++k) {
    strides[k + 1] = task.operands[k].strides;
  }
  return nest_of(task, strides, layout);
}

Nest make_copy_nest(const View& to, const View& from) {
  constexpr std::size_t short_row = 8;
  Loops axes;
  for (std::size_t axis = 0; axis < to.shape.size(); ++axis) {
    if (to.shape[axis] != 1) {
      axes.push_back({to.shape[axis], {to.strides[axis], from.strides[axis]}});
    }
  }
  std::ranges::sort(axes, {}, [](const StridedLoop& loop) { return std::abs(loop.stride[0]); });
  Loops loops;
  for (const StridedLoop& loop : axes) {
    append_outer(loops, loop);
  }
  StridedLoop lanes{.extent = 1, .stride = {1, 1}};
  if (!loops.empty() && loops[0].extent >= short_row) {
    lanes = loops[0];
    loops.erase(0);
  } else if (!loops.empty()) {
    lanes = take_longest(loops, is_any);
  }
  const StridedLoop rows = take_longest(loops, is_any);
  return assemble(lanes, rows, {}, loops);
}

}  // namespace switchback::detail
