// Gradients from values alone. Each function is called on the type of `x`, with no tape.
#pragma once

#include <switchback/check/plain_point.hpp>
#include <switchback/check/subject.hpp>
#include <vector>

namespace switchback {

namespace detail {

std::vector<double> forward_difference(const FlatValue& value, const Params& point, double step);
std::vector<double> central_difference(const FlatValue& value, const Params& point, double step);
std::vector<double> numerical_gradient(const FlatValue& value, const Params& point);

template <class F, class X, class Scheme, class... Step>
PlainResultFor<X> take_differences(Scheme scheme, F& function, const X& x, Step... step) {
  Plain<X> plain(x);
  const auto value = [&](std::span<const double> at) {
    return plain_number(plain.call(function, at));
  };
  return plain.restore(scheme(value, plain.blocks(), step...));
}

}  // namespace detail

/// (f(x + d e_i) - f(x)) / d for each i, exactly as the textbook has it.
template <PlainPoint X, class F>
PlainResultFor<X> forward_difference(F&& f, const X& x, double d) {
  return detail::take_differences(detail::forward_difference, f, x, d);
}

/// (f(x + d e_i) - f(x - d e_i)) / 2d for each i.
template <PlainPoint X, class F>
PlainResultFor<X> central_difference(F&& f, const X& x, double d) {
  return detail::take_differences(detail::central_difference, f, x, d);
}

/// The checker's own estimate, which chooses and extrapolates its steps. NaN where f has no values
/// to take differences of.
template <PlainPoint X, class F>
PlainResultFor<X> numerical_gradient(F&& f, const X& x) {
  return detail::take_differences(detail::numerical_gradient, f, x);
}

}  // namespace switchback
