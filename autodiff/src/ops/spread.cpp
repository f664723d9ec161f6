// norm, variance and stddev.
#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/clip.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/power.hpp>
#include <switchback/ops/selection.hpp>

#include "ops/axes.hpp"
#include "ops/internal.hpp"
#include "ops/smooth_square.hpp"
#include "ops/window.hpp"
#include "tape/tape.hpp"

namespace switchback {

namespace {

using detail::AxisSet;
using detail::fold;

/// Powers of two, which round nothing, that keep squares in range.
struct Scaling {
  explicit Scaling(DType dtype) {
    const int range = dtype == DType::float32 ? std::numeric_limits<float>::max_exponent
                                              : std::numeric_limits<double>::max_exponent;
    limit = std::ldexp(1.0, range * 5 / 16);
    factor = std::ldexp(1.0, range * 11 / 16);
    cap = std::ldexp(1.0, range * 7 / 16);
  }

  [[nodiscard]] Tensor for_elements_up_to(const Tensor& largest) const {
    const Tensor if_not_large =
        where(largest < 1 / limit, factor, detail::number(largest.dtype(), 1));
    return where(largest > limit, 1 / factor, if_not_large);
  }

  double limit;  ///< of the elements that need no scaling
  double factor;
  double cap;  ///< stands for inf among scaled elements
};

/// x / (divisor length), and at the origin 0 to every order, as for abs. Where the length is
/// infinite, both are scaled down first.
std::optional<Tensor> pull_back_norm(const detail::Backward& at, std::size_t /*x*/) {
  const Tensor& x = at.operands[1];
  const Tensor& scaled_length = at.operands[2];
  const Scaling scaling(x.dtype());
  const Tensor overflows = at.operands[0] == HUGE_VAL;
  const Tensor if_overflows =
      where(scaled_length < scaling.cap, 1 / scaling.factor, detail::number(x.dtype(), 0));
  const Tensor vector = where(abs(x) == HUGE_VAL, clip(x, -scaling.cap, scaling.cap),
                              x * where(overflows, if_overflows, 1));
  const Tensor length = detail::record(
      ops::norm, x.dtype(), scaled_length.shape(),
      {where(overflows, scaled_length, at.operands[0]), vector, scaled_length}, at.attributes);
  return chain(at.adjoint / at.attributes.parameter, vector / where(length, length, HUGE_VAL));
}

/// sqrt(sum(x^2) / divisor).
Tensor length_of(const Tensor& x, AxisSet axes, Dims dims, std::int64_t divisor = 1) {
  const Scaling scaling(x.dtype());
  const Tensor values = detach(x);
  const Tensor scale = scaling.for_elements_up_to(fold(ops::amax, abs(values), axes, Dims::keep));
  const Tensor scaled = clip(values * scale, -scaling.cap, scaling.cap);
  const Tensor scaled_length = sqrt(fold(ops::sum, square(scaled), axes, Dims::keep) / divisor);
  Tensor length = detail::record(ops::norm, x.dtype(), scaled_length.shape(),
                                 {scaled_length / scale, x, scaled_length},
                                 {.axes = axes, .parameter = divisor});
  return detail::reshaped(std::move(length), detail::reduced_shape(x.shape(), axes, dims));
}

struct Sample {
  AxisSet axes;
  Tensor deviations;  ///< from the mean
  std::int64_t freedom;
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
          static_cast<std::int64_t>(count - lost)};
}

}  // namespace

namespace ops {
using namespace detail;

/// (length, x, scaled length): links a length that was computed from constants to its vector.
/// `parameter` divides the sum of squares.
constexpr Op norm{.name = "norm",
                  .kind = OpKind::identity,
                  .arity = 3,
                  .flow = Flow::spreads,
                  .pullback = pull_back_norm};

const Registration norm_registration{&norm};

}  // namespace ops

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
  return length_of(sample.deviations, sample.axes, dims, sample.freedom);
}

}  // namespace switchback
