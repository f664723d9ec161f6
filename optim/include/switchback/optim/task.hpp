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

/// An objective at points like X, with the rows of its batch.
template <Point X>
using ObjectiveAt = std::function<Tensor(typename Argument<X>::Seen&, Rows)>;

/// Not a template of the objective, so that a program compiles it once.
template <Point X>
Task<ResultFor<X>> recorded_task(Goal goal, ObjectiveAt<X> objective, std::size_t examples,
                                 const X& start) {
  using Like = decltype(lasting(start));
  using Seen = Argument<X>::Seen;
  Problem problem{.start = start_blocks(start, named_blocks(start)),
                  .goal = goal,
                  .examples = examples,
                  .is_of_scalars = !std::same_as<Seen, Tensor> && !std::same_as<Seen, Params>};
  const auto like = std::make_shared<const Like>(lasting(start));
  problem.recorded = [like, objective = std::move(objective)](Blocks blocks, Rows rows) {
    Seen point = Argument<Like>::seen(*like, std::move(blocks));
    return objective(point, rows);
  };
  const auto restore = [like, layout = BlockLayout(problem.start.values())](auto x) {
    return Argument<Like>::result(*like, layout.split(x));
  };
  return {std::move(problem), restore};
}

/// Something that can be copied and that leads to the objective.
template <class F>
auto handle_on(F&& objective) {
  if constexpr (std::is_lvalue_reference_v<F>) {
    return std::addressof(objective);
  } else {
    return std::make_shared<F>(std::forward<F>(objective));
  }
}

template <class F, Point X>
  requires(!ByHand<F>)
Task<ResultFor<X>> make_task(Goal goal, F&& objective, const X& start) {
  const auto kept = handle_on(std::forward<F>(objective));
  const auto call = [kept](Argument<X>::Seen& point, Rows rows) -> Tensor {
    if constexpr (OverExamples<F>) {
      const Tensor batch = rows_tensor(rows);
      return kept->batch_mean(point, batch);
    } else {
      return (*kept)(point);
    }
  };
  return recorded_task(goal, call, examples_of(*kept), start);
}

template <ByHand F, PlainPoint X>
Task<PlainResultFor<X>> make_task(Goal goal, F&& objective, const X& start) {
  const auto plain = std::make_shared<Plain<X>>(start);
  Problem problem{.start = start_blocks(start, plain->blocks()),
                  .goal = goal,
                  .examples = examples_of(objective)};
  const auto kept = handle_on(std::forward<F>(objective));
  problem.objective = [plain, kept](std::span<const double> x, Rows rows,
                                    std::span<double> slopes) {
    if constexpr (OverExamples<F>) {
      return value_and_gradient_at(kept->batch_mean, *plain, x, slopes, rows);
    } else {
      return value_and_gradient_at(*kept, *plain, x, slopes);
    }
  };
  problem.value = [plain, kept](std::span<const double> x, Rows rows) {
    if constexpr (OverExamples<F>) {
      return value_at(kept->batch_mean, *plain, x, rows);
    } else {
      return value_at(*kept, *plain, x);
    }
  };
  return {std::move(problem), [plain](std::span<const double> x) { return plain->restore(x); }};
}

template <class Found>
Result<Found> in_callers_type(FlatResult found,
                              const std::function<Found(std::span<const double>)>& restore) {
  Result<Found> result{std::move(static_cast<Summary&>(found)), restore(found.x),
                       restore(found.gradient), std::vector<Snapshot<Found>>(found.history.size())};
  auto snapshot = result.history.begin();
  for (auto& [x, value, largest_gradient, step] : found.history) {
    *snapshot++ = {restore(std::exchange(x, {})), value, largest_gradient, step};
  }
  return result;
}

extern template Task<Doubles> recorded_task(Goal, ObjectiveAt<Doubles>, std::size_t,
                                            const Doubles&);
extern template Task<Params> recorded_task(Goal, ObjectiveAt<Params>, std::size_t, const Params&);

/// The type of the minimizer of F from a start of type X.
template <class F, class X>
using FoundFor = decltype(make_task(Goal::minimum, std::declval<F>(), std::declval<const X&>())
                              .restore)::result_type;

}  // namespace switchback::detail
