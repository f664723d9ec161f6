#include "engine/schedule.hpp"

#include <algorithm>
#include <map>
#include <switchback/engine/basic_ops.hpp>

#include "engine/fused_ops.hpp"

namespace switchback::detail {
namespace {

/// The leading loop, since row-major tiles of it are contiguous, unless another is far longer.
Dimension leading_long_loop(const Dimensions& loops) {
  const std::size_t longest = std::ranges::max(loops, {}, &Dimension::extent).extent;
  return *std::ranges::find_if(loops,
                               [&](const Dimension& loop) { return loop.extent * 16 >= longest; });
}

/// The axis along which readers of a finished array should prefer to cut it.
std::size_t natural_axis(const Shape& shape) {
  if (element_count(shape) < fewest_tiled_elements) {
    return none;
  }
  Dimensions loops;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != 1) {
      loops.push_back({shape[axis], {axis, none, none, none}});
    }
  }
  return leading_long_loop(loops).axis[0];
}

/// Two passes. Forward, each instruction takes the tiling of its operands and the earliest stage
/// that they allow. Backward, each loop pulls in the instructions that it needs, which are then
/// computed there, computed again, or read from memory.
class Scheduler {
 public:
  explicit Scheduler(const Graph& graph)
      : graph_(graph), uses_(graph.use_counts()), facts_(graph.size()) {
    schedule_.roles.resize(graph.size());
    schedule_.first_late_stage = graph.first_late_input == none ? none : graph.size() + 1;
    for (const Instruction& instruction : graph.instructions) {
      if (is_leaf(*instruction.op)) {
        largest_input_ = std::max(largest_input_, instruction.size());
      } else if (instruction.kind() == OpKind::pad) {
        facts_[instruction.operands[0]].is_padded = uses_[instruction.operands[0]] == 1;
      }
    }
  }

  Schedule run() && {
    for (ValueId id = 0; id < graph_.size(); ++id) {
      join_terms(id);
      choose_tiling(id);
      find_stage(id);
    }
    for (const ValueId output : graph_.outputs) {
      facts_[output].is_needed_whole = true;
    }
    for (ValueId id = graph_.size(); id-- > 0;) {
      pull(id);
    }
    for (ValueId id = 0; id < graph_.size(); ++id) {
      defer_term(id);
    }
    list_stages();
    return std::move(schedule_);
  }

 private:
  struct Facts {
    std::size_t axis = none;  ///< the result's axis that readers should cut
    std::size_t stage = 0;    ///< the earliest in which it can run
    std::size_t ready = 0;    ///< the earliest in which all of the result can be read
    double cone = 0;          ///< the cost of computing it from what is, or may be, in memory
    bool is_costly = false;
    bool is_sparse = false;        ///< whether it adds to only some of its elements
    bool needs_row_major = false;  ///< of the array that it adds to
    bool is_padded = false;        ///< whether its only use is a pad
    bool is_needed_whole = false;
    SmallVector<std::size_t> loops;  ///< the stages whose loops need tiles of it
  };

  Role& role(ValueId id) { return schedule_.roles[id]; }

  /// The operands that the instruction's own step reads.
  SmallVector<std::size_t> read_operands(ValueId id) {
    SmallVector<std::size_t> positions;
    for (std::size_t k = 0; k < graph_[id].operands.size(); ++k) {
      if (!role(id).is_total || role(id).deposit == k) {
        positions.push_back(k);
      }
    }
    return positions;
  }

  bool can_add_in_place(ValueId term) {
    const Instruction& instruction = graph_[term];
    const bool accumulates = role(term).is_total || facts_[term].is_sparse ||
                             instruction.op->merge == &ops::sum ||
                             instruction.kind() == OpKind::matmul;
    return accumulates && !role(term).streams && uses_[term] == 1;
  }

  void join(ValueId term, ValueId total) {
    role(term).target = total;
    role(total).is_total = true;
    facts_[total].is_sparse |= facts_[term].is_sparse;
    facts_[total].needs_row_major |= facts_[term].needs_row_major;
  }

  /// Without totals, n reads of single elements would cost n adjoints of the full size.
  void join_terms(ValueId id) {
    const Instruction& instruction = graph_[id];
    const OpKind kind = instruction.kind();
    facts_[id].is_sparse = kind == OpKind::pad || kind == OpKind::scatter;
    facts_[id].needs_row_major =
        kind == OpKind::scatter || kind == OpKind::matmul || regroups(graph_, instruction);
    if (instruction.op == &ops::add) {
      for (std::size_t k = 0; k < 2; ++k) {
        const ValueId term = instruction.operands[k];
        if (can_add_in_place(term) && graph_[term].shape == instruction.shape) {
          role(id).is_running_total = graph_.is_input_from(
              instruction.operands[1 - k], graph_.input_count - graph_.running_totals);
          role(id).deposit = role(id).is_total || role(id).is_running_total ? none : 1 - k;
          join(term, id);
        }
      }
    } else if (kind == OpKind::pad || kind == OpKind::reshape || kind == OpKind::swap_axes) {
      const ValueId term = instruction.operands[0];
      const bool fits = kind == OpKind::reshape || !facts_[term].needs_row_major;
      if (can_add_in_place(term) && facts_[term].is_sparse && fits) {
        join(term, id);
      }
    }
  }

  /// Such an operand is too small to matter: in an outer product, it would have columns cut.
  bool is_repeated_often(ValueId id, ValueId operand) {
    return graph_[id].kind() == OpKind::map && graph_[id].size() / 256 >= graph_[operand].size();
  }

  /// Tiles are sized for the wide array, which would leave a few elements for each of its strips.
  bool is_one_of_many_strips(ValueId id) {
    constexpr std::size_t many = 24;
    const ValueId source = graph_[id].operands[0];
    return graph_[id].kind() == OpKind::slice && uses_[source] >= many &&
           graph_[source].size() / many >= graph_[id].size();
  }

  /// The loop that most of the operands' elements would like cut, if any would.
  std::optional<Dimension> loop_of_operands(ValueId id, const Dimensions& loops) {
    std::optional<Dimension> best;
    double best_votes = 0;
    for (const Dimension& loop : loops) {
      double votes = 0;
      for (const std::size_t k : read_operands(id)) {
        const ValueId operand = graph_[id].operands[k];
        if (loop.axis[k + 1] != none && loop.axis[k + 1] == facts_[operand].axis &&
            !is_repeated_often(id, operand)) {
          votes += static_cast<double>(graph_[operand].size()) * (role(operand).streams ? 2 : 1);
        }
      }
      if (votes > best_votes) {
        best = loop;
        best_votes = votes;
      }
    }
    return best;
  }

  void choose_tiling(ValueId id) {
    const Instruction& instruction = graph_[id];
    const Dimensions loops = dimensions(graph_, instruction);
    std::optional<Dimension> loop = loop_of_operands(id, loops);
    if (is_view(*instruction.op)) {
      role(id).streams = loop && !loop->shifted && role(instruction.operands[0]).streams &&
                         !is_one_of_many_strips(id);
      role(id).tiled = role(id).streams ? loop.value() : Dimension();
    } else if (!is_leaf(*instruction.op) && !read_operands(id).empty()) {
      if (!loop && !loops.empty() && visits(graph_, instruction) >= fewest_tiled_elements) {
        loop = leading_long_loop(loops);
      }
      role(id).tiled = loop.value_or(Dimension());
      role(id).streams = loop && finishes_tiles(id, *loop);
    }
    const bool keeps_axis = role(id).streams || is_view(*instruction.op);
    facts_[id].axis = loop && keeps_axis ? loop->axis[0] : natural_axis(instruction.shape);
  }

  bool finishes_tiles(ValueId id, const Dimension& loop) {
    const Instruction& instruction = graph_[id];
    // A thin strip is added in place, since a tile of mostly zeros for each would cost too much.
    // So is a window in several dimensions, which is a pad for each.
    const bool is_sparse =
        instruction.kind() == OpKind::pad &&
        (facts_[id].is_padded || instruction.size() > 8 * graph_[instruction.operands[0]].size());
    return loop.axis[0] != none && !loop.shifted && !role(id).is_total && !is_sparse;
  }

  void find_stage(ValueId id) {
    const Instruction& instruction = graph_[id];
    Facts& facts = facts_[id];
    if (graph_.is_input_from(id, graph_.first_late_input)) {
      facts.stage = schedule_.first_late_stage;
    }
    for (const std::size_t k : read_operands(id)) {
      const Facts& operand = facts_[instruction.operands[k]];
      const bool streams = schedule_.streams_into(graph_, id, k);
      facts.stage = std::max(facts.stage, streams ? operand.stage : operand.ready);
      facts.cone += streams && !operand.is_costly ? operand.cone : 0;
    }
    facts.ready = facts.stage + (role(id).is_tiled() ? 1 : 0);
    for (const ValueId operand : instruction.operands) {
      if (role(operand).target == id) {
        facts.ready = std::max(facts.ready, facts_[operand].ready);
      }
    }
    if (role(id).streams && !is_view(*instruction.op)) {
      const double limit = cost_of_storing(instruction.size());
      facts.cone += visits(graph_, instruction) * instruction.op->cost;
      facts.is_costly = facts.cone > limit * static_cast<double>(instruction.size());
    }
  }

  /// For an element, in additions. What is far larger than any input is worth much arithmetic to
  /// keep out of memory.
  [[nodiscard]] double cost_of_storing(std::size_t size) const {
    constexpr std::size_t fits_in_cache = 1 << 14;
    if (size <= fits_in_cache) {
      return 3;
    }
    constexpr std::size_t fits_in_last_cache = 1 << 19;
    return size > fits_in_last_cache && size / 4 > largest_input_ ? 256 : 16;
  }

  /// A later loop that took such a reduction would repeat all the work behind it.
  bool is_small_and_needed_later(ValueId id) {
    const Facts& facts = facts_[id];
    const std::size_t size = graph_[id].size();
    return facts.loops.size() == 1 && facts.loops[0] != facts.stage && size <= largest_input_ &&
           visits(graph_, graph_[id]) >= 64 * static_cast<double>(size);
  }

  void pull(ValueId id) {
    Role& own = role(id);
    Facts& facts = facts_[id];
    if (const ValueId total = own.target; total == none) {
      own.target = id;
    } else {
      own.target = role(total).target;
      own.window = graph_[total].op == &ops::add ? role(total).window : total;
    }
    if (own.streams && !is_view(*graph_[id].op)) {
      own.is_stored = facts.is_needed_whole || (facts.is_costly && facts.loops.size() > 1) ||
                      is_small_and_needed_later(id);
    }
    if (!own.streams || own.is_stored) {
      facts.loops = own.is_tiled() ? SmallVector<std::size_t>{facts.stage} : Shape();
    }
    for (const std::size_t k : read_operands(id)) {
      Facts& operand = facts_[graph_[id].operands[k]];
      const bool streams = schedule_.streams_into(graph_, id, k);
      operand.is_needed_whole = operand.is_needed_whole || !streams || runs_whole(id);
      for (const std::size_t stage : facts.loops) {
        if (streams && std::ranges::find(operand.loops, stage) == operand.loops.end()) {
          operand.loops.push_back(stage);
        }
      }
    }
  }

  void defer_term(ValueId id) {
    const Role& own = role(id);
    const bool deposits = own.is_total ? own.deposit != none : graph_[id].kind() == OpKind::pad;
    if (!deposits || own.streams) {
      return;
    }
    const std::size_t k = own.is_total ? own.deposit : 0;
    const ValueId term = graph_[id].operands[k];
    role(term).is_deferred = uses_[term] == 1 && schedule_.streams_into(graph_, id, k) &&
                             !role(term).is_stored && is_floating(graph_[term].dtype) &&
                             summed_form(*graph_[term].op) != nullptr &&
                             (!own.is_total || graph_[term].shape == graph_[id].shape);
  }

  bool runs_whole(ValueId id) {
    if (role(id).is_total && role(id).deposit == none) {
      return false;
    }
    return !role(id).is_tiled() || (is_view(*graph_[id].op) && facts_[id].is_needed_whole);
  }

  Stage& stage(std::size_t index) {
    schedule_.stages.resize(std::max(schedule_.stages.size(), index + 1));
    return schedule_.stages[index];
  }

  void list_stages() {
    std::map<std::pair<std::size_t, std::size_t>, std::vector<ValueId>> loops;
    for (ValueId id = 0; id < graph_.size(); ++id) {
      if (runs_whole(id)) {
        stage(role(id).streams ? facts_[id].ready : facts_[id].stage).whole.push_back(id);
      }
      for (const std::size_t index : facts_[id].loops) {
        loops[{index, role(id).tiled.extent}].push_back(id);
      }
    }
    for (auto& [key, members] : loops) {
      stage(key.first).loops.push_back({key.second, std::move(members)});
    }
  }

  const Graph& graph_;
  std::vector<std::size_t> uses_;
  std::vector<Facts> facts_;
  std::size_t largest_input_ = 0;
  Schedule schedule_;
};

}  // namespace

bool Schedule::streams_into(const Graph& graph, ValueId consumer, std::size_t k) const {
  const Role& operand = roles[graph[consumer].operands[k]];
  return operand.streams && operand.tiled.axis[0] == roles[consumer].tiled.axis[k + 1];
}

Schedule fused_schedule(const Graph& graph) {
  return Scheduler(graph).run();
}

Schedule unfused_schedule(const Graph& graph) {
  Schedule schedule{.roles = std::vector<Role>(graph.size()), .stages = {Stage()}};
  for (ValueId id = 0; id < graph.size(); ++id) {
    schedule.roles[id].target = id;
    schedule.stages[0].whole.push_back(id);
  }
  return schedule;
}

}  // namespace switchback::detail
