#pragma once

#include <concepts>
#include <switchback/tape/argument.hpp>
#include <switchback/tape/recording.hpp>
#include <type_traits>
#include <vector>

namespace switchback {

/// A function from what a point of type X is seen as to one number.
template <class F, class X>
concept ObjectiveOf = Point<X> && std::is_invocable_r_v<Tensor, F&, typename Argument<X>::Seen&>;

template <Point X>
struct ValueAndGradient {
  Argument<X>::Value value;
  ResultFor<X> gradient;
};

namespace detail {

template <Point X, ObjectiveOf<X> F>
Tensor call_objective(F& objective, const X& like, std::vector<Tensor>&& blocks) {
  auto argument = Argument<X>::seen(like, std::move(blocks));
  return objective(argument);
}

template <Point X, ObjectiveOf<X> F>
Derivatives differentiate(F& objective, const X& like, std::vector<Tensor> blocks, Wanted wanted) {
  Recording recording;
  const Tensor result = call_objective(objective, like, recording.watch(std::move(blocks)));
  return recording.differentiate(result, wanted);
}

}  // namespace detail

/// The gradient of `objective` at `x`, in the form of `x`.
template <Point X, ObjectiveOf<X> F>
ResultFor<X> grad(F&& objective, const X& x) {
  auto derivatives =
      detail::differentiate(objective, x, Argument<X>::blocks(x), detail::Wanted::gradients);
  return Argument<X>::result(x, std::move(derivatives.gradients));
}

/// The value and the gradient of `objective` at `x`, from one pass.
template <Point X, ObjectiveOf<X> F>
ValueAndGradient<X> value_and_grad(F&& objective, const X& x) {
  auto derivatives = detail::differentiate(objective, x, Argument<X>::blocks(x),
                                           detail::Wanted::value_and_gradients);
  return {Argument<X>::value(std::move(derivatives.value)),
          Argument<X>::result(x, std::move(derivatives.gradients))};
}

}  // namespace switchback
