// Exponentials, logarithms and the smooth activations built from them.
#pragma once

#include <switchback/ops/operand.hpp>

namespace switchback {

namespace ops {
extern const Op exp;
extern const Op log;
extern const Op log1p;
extern const Op sigmoid;
extern const Op softplus;
extern const Op exp2;
extern const Op expm1;
extern const Op log2;
extern const Op log10;
extern const Op log_sigmoid;
extern const Op logit;
extern const Op logaddexp;
extern const Op xlogy;
extern const Op xlog1py;
}  // namespace ops

template <Value X>
auto exp(X x) {
  return detail::apply(ops::exp, std::move(x));
}

template <Value X>
auto log(X x) {
  return detail::apply(ops::log, std::move(x));
}

/// log(1 + x), accurate for small x.
template <Value X>
auto log1p(X x) {
  return detail::apply(ops::log1p, std::move(x));
}

/// 1 / (1 + exp(-x))
template <Value X>
auto sigmoid(X x) {
  return detail::apply(ops::sigmoid, std::move(x));
}

/// log(1 + exp(x)), without overflow.
template <Value X>
auto softplus(X x) {
  return detail::apply(ops::softplus, std::move(x));
}

template <Value X>
auto exp2(X x) {
  return detail::apply(ops::exp2, std::move(x));
}

/// exp(x) - 1, accurate for small x.
template <Value X>
auto expm1(X x) {
  return detail::apply(ops::expm1, std::move(x));
}

template <Value X>
auto log2(X x) {
  return detail::apply(ops::log2, std::move(x));
}

template <Value X>
auto log10(X x) {
  return detail::apply(ops::log10, std::move(x));
}

/// log(sigmoid(x)), without underflow.
template <Value X>
auto log_sigmoid(X x) {
  return detail::apply(ops::log_sigmoid, std::move(x));
}

/// log(x / (1 - x)), the inverse of sigmoid.
template <Value X>
auto logit(X x) {
  return detail::apply(ops::logit, std::move(x));
}

/// log(exp(a) + exp(b)), without overflow.
template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto logaddexp(A&& a, B&& b) {
  return detail::apply(ops::logaddexp, std::forward<A>(a), std::forward<B>(b));
}

/// x log(y), and 0 where x is 0.
template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto xlogy(A&& x, B&& y) {
  return detail::apply(ops::xlogy, std::forward<A>(x), std::forward<B>(y));
}

/// x log1p(y), and 0 where x is 0.
template <class A, class B>
  requires OperandsOrNumbers<A, B>
auto xlog1py(A&& x, B&& y) {
  return detail::apply(ops::xlog1py, std::forward<A>(x), std::forward<B>(y));
}

}  // namespace switchback
