// An objective together with its hand-written gradient.
#pragma once

#include <switchback/check/plain_point.hpp>
#include <switchback/check/subject.hpp>
#include <utility>

namespace switchback {

/// See `with_gradient`.
template <class F, class G = void>
struct WithGradient {
  F value;
  G gradient;
};

template <class F>
struct WithGradient<F, void> {
  F both;
};

/// An objective for optimizers and checks that needs no tape. Both functions take the point in the
/// caller's own type. `gradient(x)` returns the gradient, or `gradient(x, out)` writes it.
template <class F, class G>
WithGradient<F, G> with_gradient(F value, G gradient) {
  return {std::move(value), std::move(gradient)};
}

/// The same from one function: `both(x)` returns the value and the gradient as a pair, a tuple or a
/// struct, or `both(x, out)` writes the gradient and returns the value.
template <class F>
WithGradient<F> with_gradient(F both) {
  return {std::move(both)};
}

namespace detail {

template <class F>
inline constexpr bool is_with_gradient = false;

template <class F, class G>
inline constexpr bool is_with_gradient<WithGradient<F, G>> = true;

template <class F>
concept HandWritten = is_with_gradient<std::remove_cvref_t<F>>;

/// Below, `more` is what the functions take after x: nothing, or the rows of a mini-batch.
template <class G, class X, class... More>
void call_gradient(G& gradient, Plain<X>& plain, std::span<const double> x, std::span<double> flat,
                   const More&... more) {
  if constexpr (TakesPoint<G, X, const More...>) {
    plain.read_gradient(plain.call(gradient, x, more...), flat);
  } else {
    plain.call_with_output(gradient, x, more...);
    plain.read_gradient(plain.output(), flat);
  }
}

/// Returns the value, and gives the gradient to `use`.
template <class F, class X, class Use, class... More>
double call_both(F& both, Plain<X>& plain, std::span<const double> x, Use use,
                 const More&... more) {
  if constexpr (TakesPoint<F, X, const More...>) {
    static_assert(!Number<decltype(plain.call(both, x, more...))>,
                  "this function gives only a value. Pass its gradient too, or write it for the "
                  "tape, with a parameter of type `const auto&`");
    const auto [value, gradient] = plain.call(both, x, more...);
    use(gradient);
    return plain_number(value);
  } else {
    const double value = plain_number(plain.call_with_output(both, x, more...));
    use(plain.output());
    return value;
  }
}

template <HandWritten W, class X, class... More>
double value_at(W& objective, Plain<X>& plain, std::span<const double> x, const More&... more) {
  if constexpr (requires { objective.both; }) {
    const auto ignore = [](const auto& /*gradient*/) {};
    return call_both(objective.both, plain, x, ignore, more...);
  } else {
    return plain_number(plain.call(objective.value, x, more...));
  }
}

template <HandWritten W, class X, class... More>
double value_and_gradient_at(W& objective, Plain<X>& plain, std::span<const double> x,
                             std::span<double> flat, const More&... more) {
  if constexpr (requires { objective.both; }) {
    const auto read = [&](const auto& gradient) { plain.read_gradient(gradient, flat); };
    return call_both(objective.both, plain, x, read, more...);
  } else {
    const double value = value_at(objective, plain, x, more...);
    call_gradient(objective.gradient, plain, x, flat, more...);
    return value;
  }
}

/// It refers to `objective` and `plain`.
template <HandWritten W, class X, class... More>
Subject subject_of(W& objective, Plain<X>& plain, More... more) {
  const auto value = [&objective, &plain, more...](std::span<const double> x) {
    return value_at(objective, plain, x, more...);
  };
  const auto gradient = [&objective, &plain, more...](std::span<const double> x,
                                                      std::span<double> flat) {
    if constexpr (requires { objective.both; }) {
      value_and_gradient_at(objective, plain, x, flat, more...);
    } else {
      call_gradient(objective.gradient, plain, x, flat, more...);
    }
  };
  return {plain.blocks(), value, gradient};
}

}  // namespace detail

}  // namespace switchback
