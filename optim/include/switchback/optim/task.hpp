// From a caller's objective and start to a Problem, and from flat vectors back to the caller's
// type.
#pragma once

#include <memory>
#include <switchback/check/with_gradient.hpp>
#include <switchback/optim/mean_over.hpp>
#include <switchback/optim/session.hpp>
#include <switchback/tape/flat.hpp>
#include <type_traits>
#include <utility>

namespace switchback::detail {

template <class F>
concept OverExamples = is_mean_over<std::remove_cvref_t<F>>;

/// Made by `with_gradient`, or by `mean_over` from such an objective.
template <class F>
concept ByHand = HandWritten<F> || HandWritten<decltype(std::declval<F&>().batch_mean)>;

template <class F, class X>
concept Optimizable =
    (ByHand<F> && PlainPoint<X>) || (Point<X> && (OverExamples<F> || ObjectiveOf<F, X>));

template <class M>
concept Stochastic = M::stochastic;

/// What a braced list of options means.
template <class F, class M>
using OptionsFor = std::conditional_t<OverExamples<F> && Stochastic<M>, BatchOptions, Options>;

/// Its functions own what they need, but for an objective that was passed by reference.
template <class Found>
struct Task {
  Problem problem;
  std::function<Found(std::span<const double>)> restore;
};

/// A reference if F is one.
template <class F>
struct Kept {
  F objective;
};

template <class F>
std::size_t examples_of(const F& objective) {
  if constexpr (OverExamples<F>) {
    return objective.examples;
  } else {
    return 0;
  }
}

/// A copy that lasts. A lazy expression may refer to temporaries.
template <Point X>
auto lasting(const X& point) {
  if constexpr (XtensorExpression<X>) {
    return ResultFor<X>(point);
  } else {
    return point;
  }
}

/// With their constraints.
template <class X>
Params start_blocks(const X& start, const Params& blocks) {
  if constexpr (std::same_as<X, Params>) {
    return start;
  } else {
    return blocks;
  }
}

template <class F, Point X>
  requires(!ByHand<F>)
Task<ResultFor<X>> make_task(Goal goal, F&& objective, const X& start) {
  using Like = decltype(lasting(start));
  using Seen = Argument<X>::Seen;
  Problem problem{.start = start_blocks(start, named_blocks(start)),
                  .goal = goal,
                  .examples = examples_of(objective),
                  .is_of_scalars = !std::same_as<Seen, Tensor> && !std::same_as<Seen, Params>};
  const auto like = std::make_shared<const Like>(lasting(start));
  const auto kept = std::make_shared<Kept<F>>(Kept<F>{std::forward<F>(objective)});
  problem.recorded = [like, kept](Blocks blocks, Rows rows) -> Tensor {
    Seen point = Argument<Like>::seen(*like, std::move(blocks));
    if constexpr (OverExamples<F>) {
      const Tensor batch = rows_tensor(rows);
      return kept->objective.batch_mean(point, batch);
    } else {
      return kept->objective(point);
    }
  };
  const auto restore = [like, layout = BlockLayout(problem.start.values())](auto x) {
    return Argument<Like>::result(*like, layout.split(x));
  };
  return {std::move(problem), restore};
}

template <ByHand F, PlainPoint X>
Task<PlainResultFor<X>> make_task(Goal goal, F&& objective, const X& start) {
  const auto plain = std::make_shared<Plain<X>>(start);
  Problem problem{.start = start_blocks(start, plain->blocks()),
                  .goal = goal,
                  .examples = examples_of(objective)};
  const auto kept = std::make_shared<Kept<F>>(Kept<F>{std::forward<F>(objective)});
  problem.objective = [plain, kept](std::span<const double> x, Rows rows,
                                    std::span<double> slopes) {
    if constexpr (OverExamples<F>) {
      return value_and_gradient_at(kept->objective.batch_mean, *plain, x, slopes, rows);
    } else {
      return value_and_gradient_at(kept->objective, *plain, x, slopes);
    }
  };
  problem.value = [plain, kept](std::span<const double> x, Rows rows) {
    if constexpr (OverExamples<F>) {
      return value_at(kept->objective.batch_mean, *plain, x, rows);
    } else {
      return value_at(kept->objective, *plain, x);
    }
  };
  return {std::move(problem), [plain](std::span<const double> x) { return plain->restore(x); }};
}

template <class Found>
Result<Found> in_callers_type(FlatResult found,
                              const std::function<Found(std::span<const double>)>& restore) {
  Result<Found> result{found, restore(found.x), restore(found.gradient)};
  result.history.reserve(found.history.size());
  for (auto& [x, value, largest_gradient, step] : found.history) {
    result.history.push_back({restore(std::exchange(x, {})), value, largest_gradient, step});
  }
  return result;
}

/// The type of the minimizer of F from a start of type X.
template <class F, class X>
using FoundFor = decltype(make_task(Goal::minimum, std::declval<F>(), std::declval<const X&>())
                              .restore)::result_type;

}  // namespace switchback::detail
