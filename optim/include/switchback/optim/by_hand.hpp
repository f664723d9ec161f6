// Runs on an objective whose gradient is written by hand.
#pragma once

#include <switchback/check/with_gradient.hpp>
#include <switchback/optim/constrained.hpp>
#include <switchback/optim/mean_over.hpp>
#include <switchback/optim/problem.hpp>

namespace switchback::detail {

/// Made by `with_gradient`, or by `mean_over` from such an objective.
template <class F>
concept ByHand = HandWritten<F> || HandWritten<decltype(std::declval<F&>().batch_mean)>;

/// Checks the gradient if the way that a run ended leaves it in doubt, and amends the summary if it
/// is wrong. `subject` is at the start.
void review_gradient(Subject subject, const Params& end, Summary& summary);

/// The result of a run whose gradient has the wrong shape.
FlatResult never_started(const Problem& problem, const ShapeError& error);

/// The objective as one of the tape's, so that constraints can be put around it.
ParamsProblem params_problem(Problem problem, const Params& start);

template <ByHand F, class X>
Problem flat_problem(Goal goal, F& objective, Plain<X>& plain) {
  Problem problem{.start = plain.start(), .goal = goal, .float32 = float32_ranges(plain.layout())};
  problem.objective = [&](std::span<const double> x, Rows rows, std::span<double> gradient) {
    if constexpr (HandWritten<F>) {
      return value_and_gradient_at(objective, plain, x, gradient);
    } else {
      return value_and_gradient_at(objective.batch_mean, plain, x, gradient, rows);
    }
  };
  if constexpr (!HandWritten<F>) {
    problem.examples = objective.examples;
  }
  return problem;
}

template <ByHand F, class X>
void review_gradient(F& objective, Plain<X>& plain, Result<PlainResultFor<X>>& result) {
  if constexpr (HandWritten<F>) {
    review_gradient(subject_of(objective, plain), plain_blocks(result.x), result);
  } else {
    const Tensor rows = all_rows(objective.examples);
    review_gradient(subject_of(objective.batch_mean, plain, rows.elements<std::int64_t>()),
                    plain_blocks(result.x), result);
  }
}

}  // namespace switchback::detail
