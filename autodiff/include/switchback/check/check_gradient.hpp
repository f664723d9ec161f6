#pragma once

#include <functional>
#include <switchback/check/report.hpp>
#include <switchback/tape/grad.hpp>

namespace switchback {

namespace detail {

GradientCheck check_tape(const std::function<Tensor(const Params&)>& objective,
                         const Params& point);

}  // namespace detail

/// Holds the tape's gradient of `objective` at `x` against finite differences.
///
/// A point with float32 blocks is also tried in float64, where differences are far sharper.
template <Point X, ObjectiveOf<X> F>
[[nodiscard]] GradientCheck check_gradient(F&& objective, const X& x) {
  return detail::check_tape(
      [&](const Params& point) { return detail::call_objective(objective, x, point.values()); },
      detail::named_blocks(x));
}

}  // namespace switchback
