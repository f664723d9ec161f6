#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>
#include <switchback/ops/slice.hpp>

#include "ops/internal.hpp"
#include "ops/window.hpp"
#include "ops/writing.hpp"
#include "tape/node_pool.hpp"
#include "tape/tape.hpp"

namespace switchback {

namespace ops {
using namespace detail;

extern const Op pad;

constexpr Op slice{.name = "slice",
                   .kind = OpKind::slice,
                   .arity = 2,
                   .flow = Flow::selects,
                   .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                     return record(pad, at.adjoint.dtype(), at.operands[0].shape(),
                                   {at.adjoint, at.operands[1]}, at.attributes);
                   }};

constexpr Op pad{.name = "pad",
                 .kind = OpKind::pad,
                 .arity = 2,
                 .pullback = [](const Backward& at, std::size_t) -> std::optional<Tensor> {
                   return record(slice, at.adjoint.dtype(), at.operands[0].shape(),
                                 {at.adjoint, at.operands[1]}, at.attributes);
                 }};

const Registration registration{&slice, &pad};

}  // namespace ops

namespace {

using detail::Slice;
using detail::Window;

Window index_window(std::int64_t index, const Shape& shape, std::size_t axis) {
  return {static_cast<std::int64_t>(detail::resolve_index(index, shape, axis)), 1, 1};
}

Window range_window(std::string_view operation, const Slice& range, std::size_t size) {
  const std::int64_t step = range.step;
  if (step == 0) {
    throw Error(fmt::format(
        "{}: a range has the step 0. Use a positive step, or a negative one to reverse.",
        operation));
  }
  const auto extent = static_cast<std::int64_t>(size);
  const std::int64_t lowest = step > 0 ? 0 : -1;
  const std::int64_t highest = lowest + extent;
  const auto position = [&](std::optional<std::int64_t> given, std::int64_t otherwise) {
    return given ? std::clamp(*given < 0 ? *given + extent : *given, lowest, highest) : otherwise;
  };
  const std::int64_t start = position(range.start, step > 0 ? lowest : highest);
  const std::int64_t stop = position(range.stop, step > 0 ? highest : lowest);
  if (step > 0 ? stop <= start : stop >= start) {
    return {0, 1, 0};
  }
  const std::int64_t count = (stop - start - (step > 0 ? 1 : -1)) / step + 1;
  return {start, count == 1 ? 1 : step, static_cast<std::size_t>(count)};
}

/// How many axes no slice names.
std::size_t unnamed_axes(std::string_view operation, const Shape& shape,
                         std::span<const Slice> slices) {
  const auto count = [&](Slice::Kind kind) {
    return static_cast<std::size_t>(std::ranges::count(slices, kind, &Slice::kind));
  };
  const std::size_t named = count(Slice::Kind::range) + count(Slice::Kind::index);
  if (named > shape.size()) {
    throw Error(
        fmt::format("{}: {} slices are too many for the shape {}. Give at most one for each axis.",
                    operation, named, to_string(shape)));
  }
  if (count(Slice::Kind::ellipsis) > 1) {
    throw Error(
        fmt::format("{}: two ellipses are ambiguous. Use xt::all() for one of them.", operation));
  }
  return shape.size() - named;
}

/// What a list of slices names.
struct Part {
  SmallVector<Window> windows;  ///< one for each axis of the whole
  Shape shape;
};

Part resolve_part(std::string_view operation, const Shape& whole, std::span<const Slice> slices) {
  const std::size_t unnamed = unnamed_axes(operation, whole, slices);
  Part part;
  const auto keep = [&](Window window) {
    part.windows.push_back(window);
    part.shape.push_back(window.count);
  };
  const auto keep_whole_axes = [&](std::size_t count) {
    for (; count > 0; --count) {
      keep(detail::run_of(0, whole[part.windows.size()]));
    }
  };
  for (const Slice& slice : slices) {
    const std::size_t axis = part.windows.size();
    switch (slice.kind) {
      case Slice::Kind::range:
        keep(range_window(operation, slice, whole[axis]));
        break;
      case Slice::Kind::index:
        part.windows.push_back(index_window(slice.start.value(), whole, axis));
        break;
      case Slice::Kind::new_axis:
        part.shape.push_back(1);
        break;
      case Slice::Kind::ellipsis:
        keep_whole_axes(unnamed);
        break;
    }
  }
  keep_whole_axes(whole.size() - part.windows.size());
  return part;
}

/// A loop over the rows of data then records no slices. Borrowed elements may not last, and a plan
/// or an observer that follows a sweep must see where a row comes from.
bool can_share_rows(const detail::Node& source) {
  const detail::Tape& tape = detail::Tape::of_this_thread();
  return tape.depth() != 0 && !tape.is_sweeping() && tape.observer() == nullptr &&
         source.recorder() == nullptr && source.elements() != nullptr &&
         source.storage.use_count() != 0;
}

}  // namespace

Tensor detail::cut(Tensor x, std::size_t axis, Window window) {
  Shape shape = x.shape();
  if (window.count == shape[axis] && window.step == 1) {
    return x;
  }
  shape[axis] = window.count;
  const DType dtype = x.dtype();
  // The start is an operand, so that a window that moves keeps its plan.
  return record(ops::slice, dtype, shape, {std::move(x), window.start},
                {.axes = std::uint64_t{1} << axis, .parameter = window.step});
}

Tensor detail::embed(Tensor x, std::size_t axis, Window window, std::size_t extent) {
  if (window.count == extent && window.step == 1) {
    return x;
  }
  Shape shape = x.shape();
  shape[axis] = extent;
  const DType dtype = x.dtype();
  const DType sums_in = std::max(dtype, DType::int64);
  return cast(record(ops::pad, sums_in, shape, {cast(std::move(x), sums_in), window.start},
                     {.axes = std::uint64_t{1} << axis, .parameter = window.step}),
              dtype);
}

[[gnu::noinline]] void detail::refuse_index(std::int64_t index, const Shape& shape,
                                            std::size_t axis) {
  const auto extent = static_cast<std::int64_t>(shape[axis]);
  throw Error(fmt::format(
      "index {} is out of range for axis {} of the shape {}. {}", index, axis, to_string(shape),
      extent == 0
          ? "That axis is empty."
          : fmt::format("Use 0 to {}, or {} to -1 to count from the end.", extent - 1, -extent)));
}

std::size_t detail::resolve_index(std::int64_t index, const Shape& shape, std::size_t axis) {
  const auto extent = static_cast<std::int64_t>(shape[axis]);
  if (index < -extent || index >= extent) {
    refuse_index(index, shape, axis);
  }
  return static_cast<std::size_t>(index < 0 ? index + extent : index);
}

Tensor detail::slice(Tensor x, std::span<const Slice> slices) {
  if (slices.size() == 1 && slices[0].kind == Slice::Kind::range && x.dimension() != 0) {
    const Window window = range_window("view", slices[0], x.shape()[0]);
    return cut(std::move(x), 0, window);
  }
  Part part = resolve_part("view", x.shape(), slices);
  for (std::size_t axis = 0; axis < part.windows.size(); ++axis) {
    x = cut(std::move(x), axis, part.windows[axis]);
  }
  return reshaped(std::move(x), std::move(part.shape));
}

Tensor detail::update_slice(Tensor x, Operand values, std::span<const Slice> slices) {
  const Part part = resolve_part("update", x.shape(), slices);
  Shape counts;
  for (const Window& window : part.windows) {
    counts.push_back(window.count);
  }
  Tensor written = reshaped(values_to_write("update", std::move(values), x, part.shape), counts);
  // The mask keeps extent 1 along the axes that are written whole.
  Tensor is_written = reshaped(number(written.dtype(), 1), Shape::repeat(counts.size(), 1));
  for (std::size_t axis = 0; axis < counts.size(); ++axis) {
    const std::size_t extent = x.shape()[axis];
    if (counts[axis] != 1) {  // one layer may as well be broadcast
      written = embed(std::move(written), axis, part.windows[axis], extent);
    }
    if (counts[axis] != extent) {
      Shape shape = is_written.shape();
      shape[axis] = counts[axis];
      is_written = embed(broadcast(std::move(is_written), shape), axis, part.windows[axis], extent);
    }
  }
  return where(std::move(is_written), std::move(written), std::move(x));
}

Tensor Tensor::row(std::int64_t index) const {
  detail::require_rows(*this);
  const detail::Node& source = detail::node_of(*this);
  const Shape row_shape = std::span(source.shape).subspan(1);
  const Window window = index_window(index, source.shape, 0);
  if (can_share_rows(source)) {
    detail::Node& row = *detail::new_node(source.dtype, row_shape, source.size / source.shape[0]);
    const auto* first = static_cast<const std::byte*>(source.elements());
    row.data.store(first + static_cast<std::size_t>(window.start) * row.bytes(),
                   std::memory_order_relaxed);
    row.storage = source.storage;
    return detail::TensorAccess::adopt(&row);
  }
  return detail::reshaped(cut(*this, 0, window), row_shape);
}

}  // namespace switchback
