#include "engine/step_writer.hpp"

#include <algorithm>

#include "kernels/matmul.hpp"
#include "kernels/transfer.hpp"

namespace switchback::detail {
namespace {

std::uint64_t key_of(const Address& address) {
  return (std::uint64_t{address.base} << 32U | address.shift) +
         static_cast<std::uint64_t>(address.offset);
}

bool lie_alike(const View& a, const View& b) {
  const auto starts_array = [](const Address& address) {
    return address.offset == 0 && address.shift == 0 && address.advance == 0;
  };
  return starts_array(a.address) && starts_array(b.address) && a.shape == b.shape &&
         a.strides == b.strides;
}

/// Whether one kernel call sees all the terms of each element that it writes.
bool reduces_in_one_call(const Task& task, const Nest& nest) {
  const bool reduces_layers = task.op->kind == OpKind::reduce && nest.geometry.depth > 1 &&
                              nest.geometry.depth_stride[0] == 0;
  return !reduces_layers &&
         std::ranges::none_of(nest.outer, [](const auto& loop) { return loop.stride[0] == 0; });
}

}  // namespace

StepWriter StepWriter::for_tiles(StepWriter& once) {
  StepWriter writer(once.plan_, once.buffers_);
  writer.once_ = &once;
  return writer;
}

View StepWriter::write(const Task& task, const std::optional<Destination>& destination) {
  const View& operand = task.operands[0];
  switch (task.op->kind) {
    case OpKind::map:
    case OpKind::reduce:
    case OpKind::matmul:
      return compute(task, destination);
    case OpKind::gather:
    case OpKind::scatter:
      return move_rows(task, destination);
    case OpKind::whole:
      return call_whole(task, destination);
    case OpKind::iota:
      return count_up(task, destination);
    case OpKind::cast: {
      View result =
          destination ? destination->view : allocate(task.dtype, task.shape, lane_axis_of(operand));
      transfer({result}, operand);
      return result;
    }
    case OpKind::pad: {
      View result = cleared(task, destination);
      transfer({window(result, operand.shape, task), true}, operand);
      return result;
    }
    case OpKind::slice:
      return window(operand, task.shape, task);
    case OpKind::reshape:
      if (task.regroups) {
        return {row_major(operand).address, task.dtype, task.shape, dense_strides(task.shape)};
      }
      [[fallthrough]];
    default:
      return in_result_shape(operand, 0, task.loops, task.shape);
  }
}

View StepWriter::compute(Task task, const std::optional<Destination>& destination) {
  if (std::ranges::any_of(task.loops, [](const Dimension& loop) { return loop.extent == 0; })) {
    return cleared(task, destination);
  }
  const Layout layout = layout_of(task, destination);
  for (std::size_t k = 0; k < task.operands.size(); ++k) {
    View& operand = task.operands[k];
    if (layout.needs_copy[k + 1]) {
      operand = copy(operand, copied_strides(operand, layout.lanes.axis[k + 1]));
    }
  }
  const bool is_direct = destination && !layout.needs_copy[0];
  Destination result = is_direct
                           ? *destination
                           : Destination{allocate(task.dtype, task.shape, layout.lanes.axis[0])};

  Nest nest = make_nest(task, result.view, layout);
  if (!result.accumulate && !reduces_in_one_call(task, nest)) {
    fill(result.view, task.op->identity);
    result.accumulate = true;
  }
  nest.geometry.accumulate = result.accumulate;
  nest.geometry.adjoint = static_cast<std::uint8_t>(task.attributes.parameter);
  const KernelFinder find = layout.is_large_product ? find_large_matmul : task.op->find_kernel;
  const Kernel kernel = find(task.dtype, nest.geometry);
  call(kernel, std::move(nest), result.view, task.operands);
  if (Step& step = steps_.back();
      task.op->fetches && !layout.is_large_product && step.outer.empty()) {
    step.fetching_time = static_cast<float>(step.geometry.width * step.geometry.rows *
                                            step.geometry.depth * task.op->cost);
  }
  for (std::size_t k = 0; k < task.operands.size() && task.op->kind == OpKind::map; ++k) {
    steps_.back().matches_result[k + 1] = lie_alike(task.operands[k], result.view);
  }

  if (!destination || is_direct) {
    return result.view;
  }
  transfer(*destination, result.view);
  return destination->view;
}

View StepWriter::move_rows(const Task& task, const std::optional<Destination>& destination) {
  const bool is_gather = task.op->kind == OpKind::gather;
  std::vector<View> operands;
  operands.reserve(task.operands.size());
  for (const View& operand : task.operands) {
    operands.push_back(row_major(operand));
  }
  View result = is_gather && destination ? destination->view
                : is_gather              ? allocate(task.dtype, task.shape)
                                         : cleared(task, destination);
  const Shape& table = is_gather ? operands[0].shape : task.shape;
  const Shape& rows = is_gather ? task.shape : operands[0].shape;
  if (element_count(rows) != 0) {
    const Geometry geometry{
        .width = element_count(rows) / rows[0], .rows = rows[0], .depth = table[0]};
    call(task.op->find_kernel(task.dtype, geometry), {geometry, {}}, result, operands);
  }
  return result;
}

View StepWriter::call_whole(const Task& task, const std::optional<Destination>& destination) {
  View result = destination ? destination->view : allocate(task.dtype, task.shape);
  PerArray<Shape> shapes{task.shape};
  std::vector<View> operands;
  for (const View& operand : task.operands) {
    operands.push_back(row_major(operand));
    shapes[operands.size()] = operand.shape;
  }
  if (element_count(task.shape) != 0) {
    const Geometry geometry = task.op->describe(shapes, task.attributes);
    call(task.op->find_kernel(operands[0].dtype, geometry), {geometry, {}}, result, operands);
  }
  return result;
}

View StepWriter::count_up(const Task& task, const std::optional<Destination>& destination) {
  View result = destination ? destination->view : allocate(task.dtype, task.shape);
  const Geometry geometry{.width = task.shape[0]};
  call(task.op->find_kernel(task.dtype, geometry), {geometry, {}}, result, task.operands);
  steps_.back().reads_row = true;
  return result;
}

/// A result that holds the operation's identity, or what is already being accumulated.
View StepWriter::cleared(const Task& task, const std::optional<Destination>& destination) {
  const std::size_t lane_axis =
      task.op->kind == OpKind::pad ? lane_axis_of(task.operands[0]) : none;
  View result = destination ? destination->view : allocate(task.dtype, task.shape, lane_axis);
  if (!destination || !destination->accumulate) {
    fill(result, task.op->identity);
  }
  return result;
}

std::size_t StepWriter::preferred_lane_axis(const Task& task) const {
  return task.op->kind == OpKind::scatter ? none : layout_of(task, std::nullopt).lanes.axis[0];
}

View StepWriter::allocate(DType dtype, const Shape& shape, std::size_t lane_axis) {
  const std::size_t bytes = element_count(shape) * element_bytes(dtype);
  const Address address = once_ == nullptr ? buffers_.shared(bytes) : buffers_.scratch(bytes);
  return {address, dtype, shape, dense_strides(shape, lane_axis)};
}

View StepWriter::literal(DType dtype, Shape shape, std::int64_t bytes) {
  const auto offset = static_cast<std::ptrdiff_t>(plan_.literals.size() * sizeof(bytes));
  plan_.literals.push_back(bytes);
  Strides strides = Strides::repeat(shape.size(), 0);
  return {
      {.base = Address::literals, .offset = offset}, dtype, std::move(shape), std::move(strides)};
}

void StepWriter::fill(const View& view, double value) {
  transfer({view}, literal(view.dtype, view.shape, literal_bytes(view.dtype, value)));
}

void StepWriter::transfer(const Destination& to, const View& from) {
  if (element_count(to.view.shape) == 0) {
    return;
  }
  Nest nest = make_copy_nest(to.view, from);
  nest.geometry.accumulate = to.accumulate;
  const Kernel kernel = find_transfer(to.view.dtype, from.dtype, nest.geometry);
  call(kernel, std::move(nest), to.view, {&from, 1});
}

View StepWriter::window(View array, const Shape& shape, const Task& task) {
  const std::size_t axis = sliced_axis(task.attributes);
  const Address& start = task.operands[1].address;
  if (start.base == Address::literals) {
    const auto index = static_cast<std::size_t>(start.offset) / sizeof(std::int64_t);
    array.address.offset += plan_.literals[index] * array.stride_bytes(axis);
  } else {
    plan_.shifts.push_back(
        {array.address.shift, start.base - Address::first_input, array.stride_bytes(axis)});
    array.address.shift = static_cast<std::uint32_t>(plan_.shifts.size());
  }
  array.shape = shape;
  array.strides[axis] *= task.attributes.parameter;
  return array;
}

void StepWriter::call(Kernel kernel, Nest nest, const View& result,
                      std::span<const View> operands) {
  Step step{.kernel = kernel, .geometry = nest.geometry, .outer = std::move(nest.outer)};
  for (std::size_t k = 0; k <= operands.size(); ++k) {
    const View& array = k == 0 ? result : operands[k - 1];
    step.arrays[k] = array.address;
    for (StridedLoop& loop : step.outer) {
      loop.stride[k] *= static_cast<std::ptrdiff_t>(element_bytes(array.dtype));
    }
  }
  steps_.push_back(std::move(step));
  ++plan_.step_count;
}

Layout StepWriter::layout_of(const Task& task,
                             const std::optional<Destination>& destination) const {
  return choose_layout(task, destination, [this](const View& view, std::size_t axis) {
    return hoists(view) || find_copy(view, copied_strides(view, axis)) != nullptr ? 0.0 : 1.0;
  });
}

bool StepWriter::hoists(const View& view) const {
  return once_ != nullptr && view.address.advance == 0 && view.address.counter == Counter::row;
}

const View* StepWriter::find_copy(const View& source, const Strides& strides) const {
  const auto [begin, end] = copies_.equal_range(key_of(source.address));
  const auto found = std::find_if(begin, end, [&](const auto& entry) {
    return entry.second.source == source && entry.second.result.strides == strides;
  });
  return found == end ? nullptr : &found->second.result;
}

/// A copy with other `strides`, which are dense but for zeros. It is made only once.
View StepWriter::copy(const View& source, const Strides& strides) {
  StepWriter& writer = hoists(source) ? *once_ : *this;
  if (const View* known = writer.find_copy(source, strides)) {
    return *known;
  }
  View result{{}, source.dtype, source.shape, strides};
  View distinct = without_repeats(result, none);
  distinct.address = result.address = writer.allocate(source.dtype, distinct.shape).address;
  writer.transfer({distinct}, source);
  writer.copies_.emplace(key_of(source.address), Copy{source, result});
  return result;
}

View StepWriter::row_major(const View& view) {
  const bool is_empty = element_count(view.shape) == 0;
  return is_empty || is_row_major(view) ? view : copy(view, dense_strides(view.shape));
}

}  // namespace switchback::detail
