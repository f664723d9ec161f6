// Checks of a Jacobian or a Hessian against finite differences.
//
// A hand-written matrix has a row for each output and a column for each input. It may be an xtensor
// or Eigen array, a vector of rows, or one vector in row-major order.
#pragma once

#include <switchback/check/check_gradient.hpp>
#include <switchback/tape/derivatives.hpp>
#include <switchback/tape/flat.hpp>

namespace switchback {

namespace detail {

/// It refers to `function` and `plain`.
template <class F, class X>
FlatArray plain_array_function(F& function, Plain<X>& plain) {
  return [&](std::span<const double> x) { return plain_tensor(plain.call(function, x)); };
}

GradientCheck check_tape_jacobian(const BlockFunction& function, const Params& point,
                                  const CheckOptions& options);
GradientCheck check_tape_hessian(const TapeObjective& objective, const Params& point,
                                 const CheckOptions& options);

}  // namespace detail

/// Checks the tape's Jacobian of `function`.
template <Point X, class F>
[[nodiscard]] GradientCheck check_jacobian(F&& function, const X& x,
                                           const CheckOptions& options = {}) {
  return detail::check_tape_jacobian(detail::on_blocks(function, x), detail::named_blocks(x),
                                     options);
}

/// Checks a hand-written Jacobian. Both functions are called on the type of `x`.
template <PlainPoint X, class F, class J>
[[nodiscard]] GradientCheck check_jacobian(F&& function, J&& jacobian, const X& x,
                                           const CheckOptions& options = {}) {
  detail::Plain<X> plain(x);
  return detail::check_jacobian({plain.blocks(), detail::plain_array_function(function, plain),
                                 detail::plain_array_function(jacobian, plain)},
                                options);
}

/// Checks the tape's gradient of `objective`, and then its Hessian.
template <Point X, ObjectiveOf<X> F>
[[nodiscard]] GradientCheck check_hessian(F&& objective, const X& x,
                                          const CheckOptions& options = {}) {
  return detail::check_tape_hessian(detail::on_named_blocks(objective, x), detail::named_blocks(x),
                                    options);
}

/// Checks a hand-written Hessian against second differences of an objective. Where x has several
/// elements, `function` may be the gradient instead, which is cheaper and sharper.
template <PlainPoint X, class F, class H>
[[nodiscard]] GradientCheck check_hessian(F&& function, H&& hessian, const X& x,
                                          const CheckOptions& options = {}) {
  detail::Plain<X> plain(x);
  return detail::check_hessian({plain.blocks(), detail::plain_array_function(function, plain),
                                detail::plain_array_function(hessian, plain)},
                               options);
}

/// Checks a hand-written gradient, and then a hand-written Hessian against it.
template <PlainPoint X, class F, class G, class H>
[[nodiscard]] GradientCheck check_hessian(F&& value, G&& gradient, H&& hessian, const X& x,
                                          const CheckOptions& options = {}) {
  detail::Plain<X> plain(x);
  WithGradient<F&, G&> objective{value, gradient};
  return detail::check_hessian(detail::subject_of(objective, plain),
                               detail::plain_array_function(hessian, plain), options);
}

}  // namespace switchback
