#include "engine/lowering.hpp"

#include "engine/blas_threads.hpp"
#include "engine/simplify.hpp"
#include "engine/tiling.hpp"

namespace switchback::detail {

Lowering::Lowering(const Graph& graph, const Schedule& schedule)
    : graph_(graph),
      schedule_(schedule),
      buffers_(Address::first_input + graph.input_count + graph.outputs.size()),
      writer_(plan_, buffers_),
      views_(graph.size()),
      output_of_(graph.size(), none) {
  plan_.input_count = graph.input_count;
}

Plan Lowering::run() && {
  locate_leaves();
  claim_outputs();
  const std::span stages(schedule_.stages);
  const std::size_t early = std::min(schedule_.first_late_stage, stages.size());
  const std::size_t first_total = graph_.outputs.size() - graph_.running_totals;
  write_stages(stages.first(early));
  copy_remaining_outputs(0, first_total);
  if (schedule_.first_late_stage != none) {
    close_phase({});
    plan_.first_late_phase = plan_.phases.size();
  }
  write_stages(stages.subspan(early));
  copy_remaining_outputs(first_total, graph_.outputs.size());
  close_phase({});
  buffers_.place(plan_);
  return std::move(plan_);
}

void Lowering::write_stages(std::span<const Stage> stages) {
  const bool is_beside_blas = factors_on_threads(graph_);
  for (const Stage& stage : stages) {
    for (const ValueId id : stage.whole) {
      write_whole(id);
    }
    for (const FusedLoop& fused : stage.loops) {
      TileLoop loop = size_tiles(graph_, schedule_, fused, is_beside_blas);
      if (loop.tile_rows < loop.extent) {
        write_loop(*this, fused, std::move(loop));
        continue;
      }
      for (const ValueId id : fused.members) {
        write_whole(id);
      }
    }
  }
}

void Lowering::claim_outputs() {
  for (std::size_t output = 0; output < graph_.outputs.size(); ++output) {
    ValueId id = graph_.outputs[output];
    plan_.outputs.push_back({graph_[id].dtype, graph_[id].shape});
    while (graph_[id].kind() == OpKind::reshape && !schedule_.roles[id].is_total) {
      id = graph_[id].operands[0];
    }
    const bool is_written =
        schedule_.roles[id].is_total || (!is_leaf(*graph_[id].op) && !is_view(*graph_[id].op));
    if (is_written && output_of_[id] == none) {
      output_of_[id] = output;
    }
    if (schedule_.roles[id].is_running_total) {
      views_[id] = output_view(output, id);
    }
  }
}

View Lowering::output_view(std::size_t output, ValueId id) const {
  const auto base = static_cast<std::uint32_t>(Address::first_input + graph_.input_count + output);
  return {{.base = base}, graph_[id].dtype, graph_[id].shape, dense_strides(graph_[id].shape)};
}

void Lowering::copy_remaining_outputs(std::size_t first, std::size_t end) {
  for (std::size_t output = first; output < end; ++output) {
    const ValueId id = graph_.outputs[output];
    const View view = output_view(output, id);
    if (whole(id).address.base != view.address.base) {
      writer_.transfer({view}, whole(id));
    }
  }
}

Task Lowering::task(ValueId id) const {
  const Instruction& instruction = graph_[id];
  return {.op = instruction.op,
          .dtype = instruction.dtype,
          .shape = instruction.shape,
          .loops = dimensions(graph_, instruction),
          .attributes = instruction.attributes,
          .regroups = regroups(graph_, instruction)};
}

Destination Lowering::array_of(ValueId root) {
  std::optional<View>& view = views_[root];
  if (view) {
    return {*view, true};
  }
  view = output_of_[root] == none ? writer_.allocate(graph_[root].dtype, graph_[root].shape)
                                  : output_view(output_of_[root], root);
  return {*view, false};
}

/// The part of `view`, which stands for the result of `id`, that its operand stands for.
View Lowering::as_operand(const View& view, ValueId id) {
  const Instruction& instruction = graph_[id];
  const Shape& shape = graph_[instruction.operands[0]].shape;
  Task window = task(id);
  if (instruction.kind() == OpKind::pad) {
    window.operands = {View(), whole(instruction.operands[1])};
    return writer_.window(view, shape, window);
  }
  Strides strides = dense_strides(shape);
  for (const Dimension& loop : window.regroups ? Dimensions() : window.loops) {
    strides[loop.axis[1]] = view.strides[loop.axis[0]];
  }
  return {view.address, view.dtype, shape, strides};
}

Destination Lowering::target(ValueId id) {
  const Role& role = schedule_.roles[id];
  return role.window == none ? array_of(role.target) : cleared_target(id);
}

Destination Lowering::cleared_target(ValueId id) {
  auto [view, is_begun] = array_of(schedule_.roles[id].target);
  if (!is_begun) {
    writer_.fill(view, 0);
  }
  // From the nearest window whose view is known, inward.
  std::vector<ValueId> windows;
  ValueId window = schedule_.roles[id].window;
  for (; window != none && !windows_.contains(window); window = schedule_.roles[window].window) {
    windows.push_back(window);
  }
  view = window == none ? view : windows_.at(window);
  for (; !windows.empty(); windows.pop_back()) {
    view = windows_[windows.back()] = as_operand(view, windows.back());
  }
  return {view, true};
}

void Lowering::locate_leaves() {
  for (ValueId id = 0; id < graph_.size(); ++id) {
    const auto& [op, dtype, shape, operands, attributes] = graph_[id];
    if (op->kind == OpKind::input) {
      const Address address{.base = Address::first_input +
                                    static_cast<std::uint32_t>(attributes.parameter)};
      views_[id] = {address, dtype, shape, dense_strides(shape)};
    } else if (op->kind == OpKind::literal) {
      views_[id] = writer_.literal(dtype, shape, attributes.parameter);
    }
  }
}

void Lowering::write_whole(ValueId id) {
  const Instruction& instruction = graph_[id];
  const Role& role = schedule_.roles[id];
  if (role.is_total) {
    const View& operand = whole(instruction.operands[role.deposit]);
    write_deposit(writer_, task(id), role.deposit, operand, target(id));
  } else if (!views_[id]) {
    Task whole_task = task(id);
    for (const ValueId operand : instruction.operands) {
      whole_task.operands.push_back(whole(operand));
    }
    if (role.target != id || output_of_[id] != none) {
      writer_.write(whole_task, target(id));
    } else {
      views_[id] = writer_.write(whole_task);
    }
  }
}

void Lowering::close_phase(TileLoop loop) {
  plan_.max_chunks = std::max(plan_.max_chunks, loop.chunks());
  plan_.phases.push_back({writer_.take_steps(), std::move(loop)});
}

void write_deposit(StepWriter& writer, const Task& total, std::size_t k, const View& operand,
                   const Destination& destination) {
  writer.transfer(destination, in_result_shape(operand, k, total.loops, total.shape));
}

Plan compile(const Graph& graph, Engine engine) {
  if (engine == Engine::reference) {
    return Lowering(graph, unfused_schedule(graph)).run();
  }
  Graph simplified = simplify(graph);
  simplified.first_late_input = graph.first_late_input;
  simplified.running_totals = graph.running_totals;
  return Lowering(simplified, fused_schedule(simplified)).run();
}

}  // namespace switchback::detail
