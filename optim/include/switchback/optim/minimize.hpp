#pragma once

#include <concepts>
#include <switchback/optim/optimizer.hpp>

namespace switchback {

/// Looks for a local minimum of `objective` from `start`. The result is in the type of `start`, and
/// its status says how that went.
///
/// The options are BatchOptions for a stochastic method, such as SGD or Adam, over `mean_over`, and
/// Options otherwise. Name their type to run any method either way.
template <class X, detail::Optimizable<X> F, std::convertible_to<Method> M,
          class O = detail::OptionsFor<F, M>>
auto minimize(F&& objective, const X& start, const M& method, const O& options = {}) {
  return Optimizer(objective, start, method, options, Goal::minimum).finish();
}

template <class X, detail::Optimizable<X> F>
auto minimize(F&& objective, const X& start, const Options& options = {}) {
  return minimize(objective, start, LBFGS{}, options);
}

/// As `minimize`, for a maximum. The result holds the objective's own value and gradient.
template <class X, detail::Optimizable<X> F, std::convertible_to<Method> M,
          class O = detail::OptionsFor<F, M>>
auto maximize(F&& objective, const X& start, const M& method, const O& options = {}) {
  return Optimizer(objective, start, method, options, Goal::maximum).finish();
}

template <class X, detail::Optimizable<X> F>
auto maximize(F&& objective, const X& start, const Options& options = {}) {
  return maximize(objective, start, LBFGS{}, options);
}

}  // namespace switchback
