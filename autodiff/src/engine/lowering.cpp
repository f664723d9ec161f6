#include "engine/lowering.hpp"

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
  claim_outputs();
  for (const Stage& stage : schedule_.stages) {
    for (const ValueId id : stage.whole) {
      write_whole(id);
    }
    for (const FusedLoop& fused : stage.loops) {
      TileLoop loop = size_tiles(graph_, schedule_, fused);
      if (loop.tile_rows < loop.extent) {
        write_loop(*this, fused, std::move(loop));
        continue;
      }
      for (const ValueId id : fused.members) {
        write_whole(id);
      }
    }
  }
  copy_remaining_outputs();
  close_phase({});
  buffers_.place(plan_);
  return std::move(plan_);
}

void Lowering::claim_outputs() {
  for (std::size_t output = 0; output < graph_.outputs.size(); ++output) {
    ValueId id = graph_.outputs[output];
    plan_.outputs.push_back({graph_[id].dtype, graph_[id].shape});
    while (graph_[id].kind() == OpKind::reshape) {
      id = graph_[id].operands[0];
    }
    if (!is_leaf(*graph_[id].op) && !is_view(*graph_[id].op) && output_of_[id] == none) {
      output_of_[id] = output;
    }
  }
}

View Lowering::output_view(std::size_t output, ValueId id) const {
  const auto base = static_cast<std::uint32_t>(Address::first_input + graph_.input_count + output);
  return {{.base = base}, graph_[id].dtype, graph_[id].shape, dense_strides(graph_[id].shape)};
}

void Lowering::copy_remaining_outputs() {
  for (std::size_t output = 0; output < graph_.outputs.size(); ++output) {
    const ValueId id = graph_.outputs[output];
    const View view = output_view(output, id);
    if (whole(id).address.base != view.address.base) {
      writer_.transfer({view}, whole(id));
    }
  }
}

Task Lowering::task(ValueId id) const {
  const Instruction& instruction = graph_[id];
  return {
      .op = instruction.op,
      .dtype = instruction.dtype,
      .shape = instruction.shape,
      .loops = dimensions(graph_, instruction),
      .attributes = instruction.attributes,
      .regroups = instruction.kind() == OpKind::reshape &&
                  !differ_by_unit_axes(graph_[instruction.operands[0]].shape, instruction.shape)};
}

Destination Lowering::target(ValueId id) {
  const ValueId root = schedule_.roles[id].target;
  std::optional<View>& view = views_[root];
  if (view) {
    return {*view, true};
  }
  view = output_of_[root] == none ? writer_.allocate(graph_[root].dtype, graph_[root].shape)
                                  : output_view(output_of_[root], root);
  return {*view, false};
}

Destination Lowering::cleared_target(ValueId id) {
  const Destination destination = target(id);
  if (!destination.accumulate) {
    writer_.fill(destination.view, 0);
  }
  return {destination.view, true};
}

void Lowering::write_whole(ValueId id) {
  const Instruction& instruction = graph_[id];
  const Role& role = schedule_.roles[id];
  const std::int64_t parameter = instruction.attributes.parameter;
  if (instruction.kind() == OpKind::input) {
    const Address address{.base = Address::first_input + static_cast<std::uint32_t>(parameter)};
    views_[id] = {address, instruction.dtype, instruction.shape, dense_strides(instruction.shape)};
  } else if (instruction.kind() == OpKind::literal) {
    views_[id] = writer_.literal(instruction.dtype, instruction.shape, parameter);
  } else if (role.is_total) {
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
  const Graph simplified = simplify(graph);
  return Lowering(simplified, fused_schedule(simplified)).run();
}

}  // namespace switchback::detail
