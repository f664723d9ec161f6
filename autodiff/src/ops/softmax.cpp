// Each value is computed from constants, and then linked to its logits by an identity that holds
// the pullback.
#include <limits>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/exponential.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/softmax.hpp>

#include "ops/axes.hpp"
#include "ops/internal.hpp"
#include "tape/tape.hpp"

namespace switchback {
namespace detail {
namespace {

Tensor total(Tensor x, AxisSet axes) {
  return fold(ops::sum, std::move(x), axes, Dims::keep);
}

/// The logits' adjoints add up to 0. That of a probability near 1 is a difference that cancels, so
/// it is taken from the others.
Tensor balanced(const Tensor& adjoint, const Tensor& probabilities, AxisSet axes) {
  const Tensor dominates = probabilities > 0.75;
  return where(dominates, 0 - total(where(dominates, 0, adjoint), axes), adjoint);
}

/// p (g - sum(g p))
std::optional<Tensor> pull_back_softmax(const Backward& at, std::size_t /*logits*/) {
  const AxisSet axes = at.attributes.axes;
  const Tensor& p = at.result;
  return balanced(chain(at.adjoint - total(chain(at.adjoint, p), axes), p), p, axes);
}

/// g - p sum(g)
std::optional<Tensor> pull_back_log_softmax(const Backward& at, std::size_t /*logits*/) {
  const AxisSet axes = at.attributes.axes;
  const Tensor p = exp(at.result);
  return balanced(at.adjoint - chain(total(at.adjoint, axes), p), p, axes);
}

}  // namespace
}  // namespace detail

namespace ops {
using namespace detail;

constexpr Op softmax{.name = "softmax",
                     .kind = OpKind::identity,
                     .arity = 2,
                     .flow = Flow::spreads,
                     .pullback = pull_back_softmax};

constexpr Op log_softmax{.name = "log_softmax",
                         .kind = OpKind::identity,
                         .arity = 2,
                         .flow = Flow::spreads,
                         .pullback = pull_back_log_softmax};

const Registration registration{&softmax, &log_softmax};

}  // namespace ops

Tensor softmax(Tensor x, const Axes& axes) {
  const detail::AxisSet set = detail::resolve_axes("softmax", axes, x.shape());
  x = detail::as_floating(std::move(x));
  const Tensor logits = detach(x);
  const Tensor largest = detail::fold(ops::amax, logits, set, Dims::keep);
  const Tensor weights = detail::apply(ops::exp_shifted, logits, largest);
  return detail::record(ops::softmax, x.dtype(), x.shape(),
                        {weights / detail::total(weights, set), x}, {.axes = set});
}

/// (x - m) - log1p(sum(exp(x - m)) - 1) for the largest logit m. Its term, which is 1, is kept out
/// of the sum of the small ones.
Tensor log_softmax(Tensor x, const Axes& axes) {
  const detail::AxisSet set = detail::resolve_axes("log_softmax", axes, x.shape());
  x = detail::as_floating(std::move(x));
  const Tensor logits = detach(x);
  // Finite if all the logits are -inf, so that none of them counts as the largest.
  const double lowest = x.dtype() == DType::float32 ? std::numeric_limits<float>::lowest()
                                                    : std::numeric_limits<double>::lowest();
  const Tensor largest = maximum(detail::fold(ops::amax, logits, set, Dims::keep), lowest);
  const Tensor is_largest = cast(logits == largest, x.dtype());
  const Tensor shifted = where(is_largest, 0, logits - largest);
  const Tensor ties = detail::total(is_largest, set) - 1;
  const Tensor rest = ties + detail::total(exp(shifted) - is_largest, set);
  return detail::record(ops::log_softmax, x.dtype(), x.shape(), {shifted - log1p(rest), x},
                        {.axes = set});
}

}  // namespace switchback
