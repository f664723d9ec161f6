#pragma once

#include <concepts>
#include <switchback/optim/by_hand.hpp>
#include <switchback/optim/constrained.hpp>
#include <switchback/optim/mean_over.hpp>
#include <switchback/optim/methods.hpp>
#include <switchback/optim/problem.hpp>
#include <switchback/tape/flat.hpp>
#include <type_traits>
#include <utility>

namespace switchback {

namespace detail {

template <class F>
concept OverExamples = is_mean_over<std::remove_cvref_t<F>>;

template <class F, class X>
concept Optimizable = (ByHand<F> && PlainPoint<X>) ||
                      (Point<X> && (OverExamples<F> || ObjectiveOf<F, X>));

template <class M>
concept Stochastic = M::stochastic;

/// What a braced list of options means.
template <class F, class M>
using OptionsFor = std::conditional_t<OverExamples<F> && Stochastic<M>, BatchOptions, Options>;

template <class F, Point X>
Problem flat_problem(Goal goal, F& objective, const Flat<X>& flat) {
  Problem problem{.start = flat.start(), .goal = goal, .float32 = float32_ranges(flat.layout())};
  if constexpr (OverExamples<F>) {
    problem.examples = objective.examples;
    problem.objective = [&](std::span<const double> x, Rows rows, std::span<double> gradient) {
      const Tensor batch = rows_tensor(rows);
      const auto batch_mean = [&](typename Argument<X>::Seen& point) {
        return objective.batch_mean(point, batch);
      };
      return flat.value_and_grad(batch_mean, x, gradient);
    };
  } else {
    problem.objective = [&](std::span<const double> x, Rows /*rows*/, std::span<double> gradient) {
      return flat.value_and_grad(objective, x, gradient);
    };
  }
  return problem;
}

/// `space` is a Flat or a Plain.
template <class Space>
auto in_callers_type(FlatResult found, const Space& space) {
  Result<decltype(space.restore(found.x))> result{found, space.restore(found.x),
                                                  space.restore(found.gradient)};
  result.history.reserve(found.history.size());
  for (auto& [x, value, largest_gradient, step] : found.history) {
    result.history.push_back({space.restore(std::exchange(x, {})), value, largest_gradient, step});
  }
  return result;
}

template <class F, Point X, class O>
Result<ResultFor<X>> optimize_freely(Goal goal, F& objective, const X& start, const Method& method,
                                     const O& options) {
  const Flat<X> flat(start);
  return in_callers_type(optimize(flat_problem(goal, objective, flat), method, options), flat);
}

template <class F>
ParamsProblem params_problem(Goal goal, F& objective, const Params& start) {
  if constexpr (OverExamples<F>) {
    return {std::ref(objective.batch_mean), start, goal, objective.examples};
  } else {
    return {[&](Params& point, const Tensor& /*rows*/) { return objective(point); }, start, goal};
  }
}

template <class F, Point X, class O>
Result<ResultFor<X>> optimize_on_tape(Goal goal, F& objective, const X& start, const Method& method,
                                      const O& options) {
  if constexpr (std::same_as<X, Params>) {
    if (start.has_constraints()) {
      return optimize(params_problem(goal, objective, start), method, options);
    }
  }
  return optimize_freely(goal, objective, start, method, options);
}

template <class X, class O>
Result<PlainResultFor<X>> optimize_plainly(const Problem& problem, const Plain<X>& plain,
                                           const X& start, const Method& method, const O& options) {
  try {
    if constexpr (std::same_as<X, Params>) {
      if (start.has_constraints()) {
        return optimize(params_problem(problem, start), method, options);
      }
    }
    return in_callers_type(optimize(problem, method, options), plain);
  } catch (const ShapeError& error) {
    return in_callers_type(never_started(problem, error), plain);
  }
}

template <class F, class X, class O>
auto optimize(Goal goal, F& objective, const X& start, const Method& method, const O& options) {
  static_assert(OverExamples<F> || !std::same_as<O, BatchOptions>,
                "mini-batches need an objective made by mean_over(n, f)");
  if constexpr (ByHand<F>) {
    Plain<X> plain(start);
    auto result =
        optimize_plainly(flat_problem(goal, objective, plain), plain, start, method, options);
    review_gradient(objective, plain, result);
    return result;
  } else {
    return optimize_on_tape(goal, objective, start, method, options);
  }
}

}  // namespace detail

/// Looks for a local minimum of `objective` from `start`, and returns a Result in the type of
/// `start`, whose status says how that went.
///
/// The options are BatchOptions for SGD over `mean_over`, and Options otherwise. Name their type to
/// run any method either way.
template <class X, detail::Optimizable<X> F, std::convertible_to<Method> M,
          class O = detail::OptionsFor<F, M>>
auto minimize(F&& objective, const X& start, const M& method, const O& options = {}) {
  return detail::optimize(detail::Goal::minimum, objective, start, method, options);
}

template <class X, detail::Optimizable<X> F>
auto minimize(F&& objective, const X& start, const Options& options = {}) {
  return minimize(objective, start, LBFGS{}, options);
}

/// As `minimize`, for a maximum. The result holds the objective's own value and gradient.
template <class X, detail::Optimizable<X> F, std::convertible_to<Method> M,
          class O = detail::OptionsFor<F, M>>
auto maximize(F&& objective, const X& start, const M& method, const O& options = {}) {
  return detail::optimize(detail::Goal::maximum, objective, start, method, options);
}

template <class X, detail::Optimizable<X> F>
auto maximize(F&& objective, const X& start, const Options& options = {}) {
  return maximize(objective, start, LBFGS{}, options);
}

}  // namespace switchback
