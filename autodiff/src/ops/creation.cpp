#include <fmt/format.h>

#include <cmath>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/creation.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>

#include "kernels/transfer.hpp"
#include "ops/axes.hpp"
#include "ops/internal.hpp"
#include "ops/window.hpp"
#include "tape/tape.hpp"

namespace switchback {

namespace ops {
using namespace detail;

constexpr Op iota{.name = "iota", .kind = OpKind::iota, .find_kernel = find_iota};

const Registration registration{&iota};

}  // namespace ops

namespace {

Tensor filled(std::string_view operation, const Integers& extents, Tensor value) {
  Shape shape;
  for (const std::int64_t extent : extents) {
    shape.push_back(detail::resolve_count(operation, "an extent", extent));
  }
  return broadcast(std::move(value), std::move(shape));
}

[[noreturn]] void refuse_range(auto start, auto stop, auto step) {
  throw Error(
      fmt::format("arange: cannot count from {} to {} in steps of {}. Use finite numbers, a step "
                  "that is not 0, and at most 2^56 steps.",
                  start, stop, step));
}

}  // namespace

Tensor detail::iota(Tensor first, std::size_t count) {
  const DType dtype = first.dtype();
  return record(ops::iota, dtype, {count}, {std::move(first)});
}

Tensor zeros(const Integers& shape, DType dtype) {
  return filled("zeros", shape, detail::number(dtype, 0));
}

Tensor ones(const Integers& shape, DType dtype) {
  return filled("ones", shape, detail::number(dtype, 1));
}

Tensor full(const Integers& shape, Tensor value) {
  return filled("full", shape, std::move(value));
}

Tensor zeros_like(const Tensor& x) {
  return zeros(x.shape(), x.dtype());
}

Tensor ones_like(const Tensor& x) {
  return ones(x.shape(), x.dtype());
}

Tensor detail::integer_range(Integer start, Integer stop, Integer step) {
  if (step.value == 0) {
    refuse_range(start.value, stop.value, step.value);
  }
  const bool rises = step.value > 0;
  const std::int64_t low = rises ? start.value : stop.value;
  const std::int64_t high = rises ? stop.value : start.value;
  // Unsigned, since the distance may not fit int64.
  const std::uint64_t distance = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  const auto stride = static_cast<std::uint64_t>(step.value);
  const std::size_t count = low < high ? (distance - 1) / (rises ? stride : 0 - stride) + 1 : 0;
  return step.value == 1 ? iota(start.value, count) : iota(0, count) * step.value + start.value;
}

Tensor detail::floating_range(double start, double stop, double step) {
  const double steps = std::ceil((stop - start) / step);
  if (!std::isfinite(steps) || !std::isfinite(step) || steps > 0x1p56) {
    refuse_range(start, stop, step);
  }
  return iota(0.0, static_cast<std::size_t>(std::max(steps, 0.0))) * step + start;
}

Tensor linspace(detail::Operand start, detail::Operand stop, Integer count, bool endpoint) {
  const std::size_t size = detail::resolve_count("linspace", "the count", count);
  const std::size_t intervals = std::max<std::size_t>(endpoint && size != 0 ? size - 1 : size, 1);
  const DType widest = std::max(start.is_number ? DType::int64 : start.tensor.dtype(),
                                stop.is_number ? DType::int64 : stop.tensor.dtype());
  const DType dtype = is_floating(widest) ? widest : DType::float64;
  const Tensor first = cast(std::move(start.tensor), dtype);
  const Tensor last = cast(std::move(stop.tensor), dtype);
  const Tensor step = (last - first) / intervals;
  Shape column = Shape::repeat(step.dimension() + 1, 1);
  column[0] = size;
  const Tensor positions = detail::reshaped(detail::iota(0.0, size), std::move(column));
  // Rounding must not move the end.
  return where(positions == intervals, last, first + cast(positions, dtype) * step);
}

}  // namespace switchback
