// Checks of a gradient. docs/checking.md has the method.
#pragma once

#include <switchback/check/subject.hpp>
#include <switchback/check/with_gradient.hpp>
#include <switchback/tape/grad.hpp>

namespace switchback {

namespace detail {

/// It refers to `objective` and `like`.
template <Point X, ObjectiveOf<X> F>
TapeObjective on_named_blocks(F& objective, const X& like) {
  return [&](const Params& point) { return call_objective(objective, like, point.values()); };
}

}  // namespace detail

/// Holds the tape's gradient of `objective` at `x` against finite differences.
///
/// A point with float32 blocks is also tried in float64, where differences are far sharper.
template <Point X, ObjectiveOf<X> F>
[[nodiscard]] GradientCheck check_gradient(F&& objective, const X& x,
                                           const CheckOptions& options = {}) {
  return detail::check_tape(detail::on_named_blocks(objective, x), detail::named_blocks(x),
                            options);
}

/// Holds a hand-written gradient against finite differences, with no tape. `objective` is made by
/// `with_gradient`, or is one function that gives both the value and the gradient.
template <PlainPoint X, class F>
  requires(!ObjectiveOf<F, X>)
[[nodiscard]] GradientCheck check_gradient(F&& objective, const X& x,
                                           const CheckOptions& options = {}) {
  detail::Plain<X> plain(x);
  if constexpr (detail::HandWritten<F>) {
    return detail::check_subject(detail::subject_of(objective, plain), options);
  } else {
    WithGradient<F&> both{objective};
    return detail::check_subject(detail::subject_of(both, plain), options);
  }
}

/// The same for two functions, which are called on the type of `x`.
template <PlainPoint X, class F, class G>
[[nodiscard]] GradientCheck check_gradient(F&& value, G&& gradient, const X& x,
                                           const CheckOptions& options = {}) {
  return check_gradient(WithGradient<F&, G&>{value, gradient}, x, options);
}

/// Holds a hand-written gradient against the tape's, down to rounding. `objective` is recorded, as
/// by `grad`, and `gradient` is called on the type of `x`.
template <Point X, ObjectiveOf<X> F, class G>
  requires PlainPoint<X>
[[nodiscard]] GradientCheck compare_gradient(F&& objective, G&& gradient, const X& x,
                                             const CheckOptions& options = {}) {
  detail::Plain<X> plain(x);
  const auto claimed = [&](std::span<const double> at, std::span<double> flat) {
    detail::call_gradient(gradient, plain, at, flat);
  };
  return detail::compare_with_tape(detail::on_named_blocks(objective, x), claimed, plain.blocks(),
                                   options);
}

}  // namespace switchback
