// From a caller's residuals and start to a problem with no templates.
#pragma once

#include <memory>
#include <switchback/check/check_matrix.hpp>
#include <switchback/optim/task.hpp>
#include <switchback/tape/derivatives.hpp>

namespace switchback {

/// See `with_jacobian`.
template <class F, class J>
struct WithJacobian {
  F residuals;
  J jacobian;
};

/// Residuals that need no tape. Both functions take the point in the caller's own type.
/// `jacobian(x)` has a row for each residual and a column for each parameter: an xtensor or Eigen
/// array, a vector of rows, or one vector in row-major order.
template <class F, class J>
WithJacobian<F, J> with_jacobian(F residuals, J jacobian) {
  return {std::move(residuals), std::move(jacobian)};
}

namespace detail {

template <class F>
inline constexpr bool is_with_jacobian = false;

template <class F, class J>
inline constexpr bool is_with_jacobian<WithJacobian<F, J>> = true;

template <class F>
concept JacobianByHand = is_with_jacobian<std::remove_cvref_t<F>>;

/// An array is no function, although a Tensor can be called for an element.
template <class F, class X>
concept ResidualsOf =
    (JacobianByHand<F> && PlainPoint<X>) || (!std::convertible_to<F, Tensor> && Point<X> &&
                                             std::invocable<F&, typename Argument<X>::Seen&>);

struct ResidualProblem {
  /// The blocks of the start, with their names and constraints.
  Params start{};
  /// The residuals for the tape to record; or else the next two, by hand.
  BlockFunction recorded{};
  FlatArray values{};
  FlatArray jacobian{};
};

/// It refers to the caller's residuals.
template <class Found>
struct ResidualTask {
  ResidualProblem problem;
  std::function<Found(std::span<const double>)> restore;
};

template <class F, Point X>
  requires(!JacobianByHand<F>)
ResidualTask<ResultFor<X>> make_residual_task(F& residuals, const X& start) {
  ResidualProblem problem{.start = start_blocks(start, named_blocks(start)),
                          .recorded = on_blocks(residuals, start)};
  const auto restore = [&start, layout = BlockLayout(problem.start.values())](auto x) {
    return Argument<X>::result(start, layout.split(x));
  };
  return {std::move(problem), restore};
}

template <JacobianByHand F, PlainPoint X>
ResidualTask<PlainResultFor<X>> make_residual_task(F& by_hand, const X& start) {
  const auto plain = std::make_shared<Plain<X>>(start);
  return {{.start = start_blocks(start, plain->blocks()),
           .values = plain_array_function(by_hand.residuals, *plain),
           .jacobian = plain_array_function(by_hand.jacobian, *plain)},
          [plain](std::span<const double> x) { return plain->restore(x); }};
}

}  // namespace detail

}  // namespace switchback
