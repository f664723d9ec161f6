// norm, variance and stddev.
#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/power.hpp>
#include <switchback/ops/selection.hpp>

#include "ops/axes.hpp"
#include "ops/internal.hpp"
#include "ops/window.hpp"
#include "tape/tape.hpp"

namespace switchback {
namespace {

/// x / length, and at the origin 0 to every order, as for abs.
std::optional<Tensor> pull_back_norm(const detail::Backward& at, std::size_t /*x*/) {
  return chain(at.adjoint, at.operands[1] / where(at.result, at.result, HUGE_VAL));
}

}  // namespace

namespace ops {
using namespace detail;

/// (length, x): links a length that was computed from constants to its vector.
constexpr Op norm{.name = "norm",
                  .kind = OpKind::identity,
                  .arity = 2,
                  .flow = Flow::spreads,
                  .pullback = pull_back_norm};

const Registration norm_registration{&norm};

}  // namespace ops

namespace {

using detail::AxisSet;
using detail::fold;

/// A power of two, which rounds nothing, that keeps the squares of elements up to `largest` in
/// range.
Tensor safe_scale(const Tensor& largest) {
  const int range = largest.dtype() == DType::float32 ? std::numeric_limits<float>::max_exponent
                                                      : std::numeric_limits<double>::max_exponent;
  const double limit = std::ldexp(1.0, range * 5 / 16);
  const double scale = std::ldexp(1.0, range * 11 / 16);
  const Tensor if_not_large = where(largest < 1 / limit, scale, detail::number(largest.dtype(), 1));
  return where(largest > limit, 1 / scale, if_not_large);
}

Tensor length_of(const Tensor& x, AxisSet axes, Dims dims) {
  const Tensor values = detach(x);
  const Tensor scale = safe_scale(fold(ops::amax, abs(values), axes, Dims::keep));
  const Tensor length = sqrt(fold(ops::sum, square(values * scale), axes, Dims::keep)) / scale;
  return detail::reshaped(
      detail::record(ops::norm, x.dtype(), length.shape(), {length, x}, {.axes = axes}),
      detail::reduced_shape(x.shape(), axes, dims));
}

struct Sample {
  AxisSet axes;
  Tensor deviations;  ///< from the mean
  double freedom;
};

/// The mean is taken of the distances from the first element, so that equal elements give exactly
/// 0.
Sample centre(std::string_view operation, Tensor x, const Axes& axes, Integer ddof) {
  const AxisSet set = detail::resolve_axes(operation, axes, x.shape());
  const std::size_t count = element_count(detail::group_shape(x.shape(), set));
  const std::size_t lost = detail::resolve_count(operation, "ddof", ddof);
  x = detail::as_floating(std::move(x));
  if (count == 0) {
    return {set, std::move(x), 0};
  }
  if (lost >= count) {
    throw Error(fmt::format(
        "{}: ddof is {}, but must be less than the {} elements that each result of the shape {} "
        "has.",
        operation, lost, count, to_string(x.shape())));
  }
  Tensor first = detach(x);
  for (std::size_t axis = 0; axis < x.dimension(); ++axis) {
    if (detail::contains(set, axis)) {
      first = detail::cut(std::move(first), axis, detail::run_of(0, 1));
    }
  }
  const Tensor shifted = std::move(x) - std::move(first);
  return {set, shifted - fold(ops::sum, shifted, set, Dims::keep) / count,
          static_cast<double>(count - lost)};
}

}  // namespace

Tensor norm(Tensor x, const Axes& axes, Dims dims) {
  const AxisSet set = detail::resolve_axes("norm", axes, x.shape());
  return length_of(detail::as_floating(std::move(x)), set, dims);
}

Tensor variance(Tensor x, const Axes& axes, Integer ddof, Dims dims) {
  const Sample sample = centre("variance", std::move(x), axes, ddof);
  return fold(ops::sum, square(sample.deviations), sample.axes, dims) / sample.freedom;
}

Tensor stddev(Tensor x, const Axes& axes, Integer ddof, Dims dims) {
  const Sample sample = centre("stddev", std::move(x), axes, ddof);
  return length_of(sample.deviations, sample.axes, dims) / std::sqrt(sample.freedom);
}

}  // namespace switchback
