#include <algorithm>
#include <map>
#include <switchback/engine/basic_ops.hpp>
#include <unordered_map>
#include <unordered_set>

#include "engine/fetching.hpp"
#include "engine/fused_ops.hpp"
#include "engine/lowering.hpp"
#include "engine/memory.hpp"

namespace switchback::detail {
namespace {

class LoopLowering {
 public:
  LoopLowering(Lowering& lowering, const FusedLoop& fused, TileLoop loop)
      : lowering_(lowering),
        graph_(lowering.graph()),
        roles_(lowering.schedule().roles),
        members_(fused.members),
        loop_(std::move(loop)),
        opening_(StepWriter::for_tiles(lowering.writer())) {}

  void run() && {
    if (!windows_run_in_step()) {
      loop_.chunk_rows = round_up(loop_.extent, loop_.tile_rows);
    }
    plan_clearings();
    loop_.body = write_body(loop_.tile_rows);
    if (loop_.extent % loop_.tile_rows != 0) {
      loop_.last_body = write_body(loop_.extent % loop_.tile_rows);
    }
    assign_fetching(loop_);
    loop_.opening = opening_.take_steps();
    lowering_.close_phase(std::move(loop_));
    for (const auto& [id, partial] : partials_) {
      merge(id, partial);
    }
  }

 private:
  /// One result for each chunk.
  struct Partial {
    View own;
    std::size_t chunks;
  };

  /// Whether the member adds each tile into its own window of a whole array.
  [[nodiscard]] bool adds_windows(ValueId id) const {
    return !roles_[id].streams && roles_[id].tiled.axis[0] != none;
  }

  [[nodiscard]] std::int64_t window_step(ValueId id) const {
    return roles_[id].tiled.shifted ? graph_[id].attributes.parameter : 1;
  }

  /// Whether the writer's tiles follow each other down the rows of its target.
  [[nodiscard]] bool runs_down(ValueId writer) const {
    for (ValueId id = roles_[writer].window; id != none; id = roles_[id].window) {
      if (graph_[id].kind() != OpKind::pad || graph_[id].attributes.parameter != 1) {
        return false;
      }
    }
    return roles_[writer].tiled.axis[0] == 0;
  }

  /// Whether all the windows on one array move together along its first axis. Only then can the
  /// distance between them tell which chunks overlap.
  [[nodiscard]] bool windows_run_in_step() const {
    std::unordered_map<ValueId, ValueId> first_writers;
    return std::ranges::all_of(members_, [&](ValueId id) {
      if (!adds_windows(id)) {
        return true;
      }
      const ValueId first = first_writers.try_emplace(roles_[id].target, id).first->second;
      return first == id ||
             (runs_down(id) && runs_down(first) && window_step(id) == window_step(first));
    });
  }

  /// Spares a pass over each array that starts as zeros and that only sliding windows add into.
  void plan_clearings() {
    std::map<ValueId, bool> slides;
    for (const ValueId id : members_) {
      bool& all_slide = slides.try_emplace(roles_[id].target, true).first->second;
      all_slide = all_slide && adds_windows(id) && runs_down(id) && window_step(id) == 1;
    }
    for (const auto& [root, all_slide] : slides) {
      if (all_slide && !lowering_.is_begun(root) &&
          graph_[root].shape[0] - loop_.extent <= loop_.chunk_rows / 2) {
        const View array = lowering_.target(root).view;
        loop_.clearings.push_back({tile_of(array, 0, 1).address, array.shape[0] - loop_.extent});
      }
    }
  }

  std::vector<Step> write_body(std::size_t rows) {
    StepWriter writer = StepWriter::for_tiles(lowering_.writer());
    tiles_.clear();
    first_windows_.clear();
    loop_.overlaps.clear();
    for (const ValueId id : members_) {
      const Task task = tile_task(id, rows);
      if (roles_[id].is_deferred) {
        tiles_[id] = {.address = {}, .dtype = task.dtype, .shape = task.shape};
      } else if (roles_[id].streams) {
        write_streamed(writer, id, task, rows);
      } else if (adds_windows(id)) {
        write_window(writer, id, task, rows);
      } else {
        writer.write(task, accumulator(writer, id, task));
      }
    }
    return writer.take_steps();
  }

  /// Notes a tile that lies in nearly one piece of an array too large for the cache.
  View stream(const View& tile) {
    constexpr std::ptrdiff_t cache_bytes = 1 << 20;
    const Address& address = tile.address;
    const auto bytes =
        static_cast<std::ptrdiff_t>(element_count(tile.shape) * element_bytes(tile.dtype));
    const std::ptrdiff_t span = address.advance * static_cast<std::ptrdiff_t>(loop_.tile_rows);
    const bool is_dense = bytes <= span && bytes >= span - span / 4;
    if (is_dense && address.advance * static_cast<std::ptrdiff_t>(loop_.extent) > cache_bytes &&
        std::ranges::count(loop_.streams, address.base, &Address::base) == 0) {
      loop_.streams.push_back(address);
    }
    return tile;
  }

  View operand_tile(ValueId id, std::size_t k, std::size_t rows) {
    const ValueId operand = graph_[id].operands[k];
    const std::size_t axis = roles_[id].tiled.axis[k + 1];
    const auto computed = tiles_.find(operand);
    if (computed != tiles_.end() && lowering_.schedule().streams_into(graph_, id, k)) {
      return computed->second;
    }
    return axis == none ? lowering_.whole(operand)
                        : stream(tile_of(lowering_.whole(operand), axis, rows));
  }

  Task tile_task(ValueId id, std::size_t rows) {
    const Role& role = roles_[id];
    Task task = lowering_.task(id);
    const auto* tiled = std::ranges::find(task.loops, role.tiled.axis, &Dimension::axis);
    const auto position = static_cast<std::size_t>(tiled - task.loops.begin());
    task.loops[position].extent = rows;
    if (rows == 1) {
      task.loops.erase(position);
    }
    if (role.tiled.axis[0] != none) {
      task.shape[role.tiled.axis[0]] = rows;
    }
    for (std::size_t k = 0; k < graph_[id].operands.size(); ++k) {
      if (!role.is_total || role.deposit == k) {
        task.operands.push_back(operand_tile(id, k, rows));
      }
    }
    return task;
  }

  void write_streamed(StepWriter& writer, ValueId id, const Task& task, std::size_t rows) {
    std::optional<Destination> destination;
    if (roles_[id].is_stored) {
      destination = {stream(tile_of(lowering_.target(id).view, roles_[id].tiled.axis[0], rows))};
    }
    tiles_[id] = writer.write(task, destination);
  }

  void write_window(StepWriter& writer, ValueId id, const Task& task, std::size_t rows) {
    const Role& role = roles_[id];
    View window =
        tile_of(lowering_.cleared_target(id).view, role.tiled.axis[0], rows, window_step(id));
    if (!role.is_total) {
      window = writer.window(window, task.operands[0].shape, task);
    }
    const ValueId term = graph_[id].operands[role.is_total ? role.deposit : 0];
    if (roles_[term].is_deferred) {
      Task sum = tile_task(term, rows);
      sum.op = summed_form(*sum.op);
      writer.write(sum, Destination{window, true});
    } else if (role.is_total) {
      write_deposit(writer, task, role.deposit, task.operands[0], {window, true});
    } else {
      writer.transfer({window, true}, task.operands[0]);
    }
    stream(window);
    // Only the distance matters, so the base is left out.
    window.address.base = Address::workspace;
    const auto [first, is_first] = first_windows_.try_emplace(role.target, window.address);
    if (!is_first) {
      loop_.overlaps.emplace_back(first->second, window.address);
    }
  }

  /// Where a member that reduces over the tiles keeps its running result.
  Destination accumulator(const StepWriter& writer, ValueId id, const Task& task) {
    if (const auto known = partials_.find(id); known != partials_.end()) {
      return {known->second.own, true};
    }
    const std::size_t chunks = loop_.chunks();
    View own{.address = {}, .dtype = task.dtype, .shape = task.shape};
    own.strides = dense_strides(task.shape, writer.preferred_lane_axis(task));
    if (direct_.contains(id) || (chunks == 1 && task.op->identity == 0 && is_row_major(own))) {
      direct_.insert(id);
      return lowering_.cleared_target(id);
    }
    // Chunks stay a cache line apart, so that threads do not share one.
    const std::size_t bytes = round_up(graph_[id].size() * element_bytes(task.dtype), cache_line);
    own.address = lowering_.writer().allocate(DType::boolean, {chunks, bytes}).address;
    own.address.counter = Counter::chunk;
    own.address.advance = static_cast<std::ptrdiff_t>(bytes);
    opening_.fill(own, task.op->identity);
    partials_.emplace(id, Partial{own, chunks});
    return {own, true};
  }

  void merge(ValueId id, const Partial& partial) {
    const Instruction& member = graph_[id];
    View all = partial.own;
    all.shape.push_back(partial.chunks);
    all.strides.push_back(all.address.advance /
                          static_cast<std::ptrdiff_t>(element_bytes(all.dtype)));
    all.address = {.base = all.address.base};

    Task task{member.op->merge == nullptr ? &ops::sum : member.op->merge, member.dtype,
              member.shape};
    for (std::size_t axis = 0; axis < all.shape.size(); ++axis) {
      if (all.shape[axis] != 1) {
        const std::size_t result_axis = axis < member.shape.size() ? axis : none;
        task.loops.push_back({all.shape[axis], {result_axis, axis, none, none}});
      }
    }
    task.operands = {all};
    lowering_.writer().write(task, lowering_.target(id));
  }

  Lowering& lowering_;
  const Graph& graph_;
  const std::vector<Role>& roles_;
  const std::vector<ValueId>& members_;
  TileLoop loop_;
  StepWriter opening_;
  std::map<ValueId, Partial> partials_;
  std::unordered_set<ValueId> direct_;  ///< members that reduce straight into their targets
  std::unordered_map<ValueId, View> tiles_;
  std::unordered_map<ValueId, Address> first_windows_;
};

}  // namespace

void write_loop(Lowering& lowering, const FusedLoop& fused, TileLoop loop) {
  LoopLowering(lowering, fused, std::move(loop)).run();
}

}  // namespace switchback::detail
