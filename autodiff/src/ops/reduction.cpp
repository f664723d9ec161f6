#include <fmt/format.h>

#include <limits>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/exponential.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/selection.hpp>

#include "ops/axes.hpp"
#include "ops/fold.hpp"
#include "ops/internal.hpp"
#include "ops/window.hpp"

namespace switchback {
namespace {

using detail::as_floating;
using detail::as_numeric;
using detail::AxisSet;
using detail::fold;
using detail::group_shape;
using detail::resolve_axes;

AxisSet resolve_nonempty(std::string_view operation, const Axes& axes, const Shape& shape) {
  const AxisSet set = resolve_axes(operation, axes, shape);
  if (element_count(group_shape(shape, set)) == 0) {
    throw Error(fmt::format(
        "{}: the shape {} has no elements to choose from. Test for an empty tensor first.",
        operation, to_string(shape)));
  }
  return set;
}

/// Turns the order around. Unlike -x, it cannot overflow an integer.
Tensor mirrored(Tensor x) {
  return is_floating(x.dtype()) ? -std::move(x) : -1 - std::move(x);
}

Tensor position_of_largest(const Tensor& values, AxisSet axes, Dims dims) {
  const Shape group = group_shape(values.shape(), axes);
  const Tensor positions = detail::reshaped(detail::iota(0, element_count(group)), group);
  const Tensor is_largest = values == fold(ops::amax, values, axes, Dims::keep) ||
                            values != values;  // NOLINT(misc-redundant-expression): NaN
  // The first position is the one whose negative is largest.
  const Tensor candidates = where(is_largest, -positions, std::numeric_limits<std::int64_t>::min());
  return -fold(ops::amax, candidates, axes, dims);
}

Tensor count_true(std::string_view operation, Tensor flags, const Axes& axes, Dims dims) {
  const AxisSet set = resolve_axes(operation, axes, flags.shape());
  return fold(ops::sum, as_floating(std::move(flags)), set, dims);
}

}  // namespace

Tensor sum(Tensor x, const Axes& axes, Dims dims) {
  const AxisSet set = resolve_axes("sum", axes, x.shape());
  return fold(ops::sum, as_numeric(std::move(x)), set, dims);
}

Tensor mean(Tensor x, const Axes& axes, Dims dims) {
  const AxisSet set = resolve_axes("mean", axes, x.shape());
  const std::size_t count = element_count(group_shape(x.shape(), set));
  return fold(ops::sum, as_floating(std::move(x)), set, dims) / count;
}

Tensor amax(Tensor x, const Axes& axes, Dims dims) {
  const AxisSet set = resolve_nonempty("amax", axes, x.shape());
  const DType dtype = x.dtype();
  return cast(fold(ops::amax, as_numeric(std::move(x)), set, dims), dtype);
}

Tensor argmax(Tensor x, const Axes& axes, Dims dims) {
  const AxisSet set = resolve_nonempty("argmax", axes, x.shape());
  return position_of_largest(as_numeric(detach(std::move(x))), set, dims);
}

Tensor amin(Tensor x, const Axes& axes, Dims dims) {
  const AxisSet set = resolve_nonempty("amin", axes, x.shape());
  const DType dtype = x.dtype();
  return cast(mirrored(fold(ops::amax, mirrored(std::move(x)), set, dims)), dtype);
}

Tensor argmin(Tensor x, const Axes& axes, Dims dims) {
  const AxisSet set = resolve_nonempty("argmin", axes, x.shape());
  return position_of_largest(mirrored(detach(std::move(x))), set, dims);
}

Tensor any(Tensor x, const Axes& axes, Dims dims) {
  return count_true("any", std::move(x) != 0, axes, dims) != 0;
}

Tensor all(Tensor x, const Axes& axes, Dims dims) {
  return count_true("all", std::move(x) == 0, axes, dims) == 0;
}

/// m + log(sum(exp(x - m))) for any m, so the largest x serves, as a constant.
Tensor logsumexp(Tensor x, const Axes& axes, Dims dims) {
  const AxisSet set = resolve_axes("logsumexp", axes, x.shape());
  x = as_floating(std::move(x));
  const Tensor largest = fold(ops::amax, detach(x), set, Dims::keep);
  const Tensor terms = detail::apply(ops::exp_shifted, std::move(x), largest);
  Tensor total = fold(ops::sum, terms, set, dims);
  Tensor rest = fold(ops::sum_below_one, terms, set, dims);
  Tensor shift = detail::reshaped(largest, total.shape());
  return detail::apply(ops::log_shifted, std::move(total), std::move(shift), std::move(rest));
}

}  // namespace switchback
