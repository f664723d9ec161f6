// What else templated code expects of a type that stands in for double.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <switchback/ops/selection.hpp>

namespace switchback {

template <std::same_as<Scalar> T>
Scalar fabs(T x) {
  return abs(x);
}

/// Unlike `maximum`, it passes over a NaN.
template <class A, class B>
  requires Operands<A, B>
auto fmax(const A& a, const B& b) {
  return where(a == a, where(b == b, maximum(a, b), a), b);  // NOLINT(misc-redundant-expression)
}

template <class A, class B>
  requires Operands<A, B>
auto fmin(const A& a, const B& b) {
  return where(a == a, where(b == b, minimum(a, b), a), b);  // NOLINT(misc-redundant-expression)
}

namespace detail {

/// `value`, with the derivatives of `approximation`, which differs from it by rounding.
inline Scalar with_value(double value, Scalar approximation) {
  return ScalarAccess::make(value, ScalarAccess::id(approximation));
}

/// A Scalar and a number, in either order: what std::min and std::max cannot deduce one type from.
template <class A, class B>
concept ScalarAndNumber = (IsScalar<A> && IsNumber<B>) || (IsNumber<A> && IsScalar<B>);

}  // namespace detail

template <class A, class B>
  requires detail::ScalarAndNumber<A, B>
Scalar min(A a, B b) {
  return std::min<Scalar>(a, b);
}

template <class A, class B>
  requires detail::ScalarAndNumber<A, B>
Scalar max(A a, B b) {
  return std::max<Scalar>(a, b);
}

template <class X, class L, class H>
  requires detail::ScalarAndNumber<X, L> || detail::ScalarAndNumber<X, H>
Scalar clamp(X x, L low, H high) {
  return std::clamp<Scalar>(x, low, high);
}

inline Scalar fdim(Scalar a, Scalar b) {
  return detail::with_value(std::fdim(detach(a).item(), detach(b).item()), relu(a - b));
}

/// Rounded once, like std::fma.
inline Scalar fma(Scalar a, Scalar b, Scalar c) {
  const double value = std::fma(detach(a).item(), detach(b).item(), detach(c).item());
  return detail::with_value(value, a * b + c);
}

inline Scalar lerp(Scalar a, Scalar b, Scalar t) {
  const double value = std::lerp(detach(a).item(), detach(b).item(), detach(t).item());
  return detail::with_value(value, (1 - t) * a + t * b);
}

// Questions about the value, which cut no gradient.

inline bool signbit(Scalar x) {
  return std::signbit(detach(x).item());
}

inline bool isnormal(Scalar x) {
  return std::isnormal(detach(x).item());
}

inline int fpclassify(Scalar x) {
  return std::fpclassify(detach(x).item());
}

inline int ilogb(Scalar x) {
  return std::ilogb(detach(x).item());
}

inline Scalar logb(Scalar x) {
  return std::logb(detach(x).item());
}

inline long lround(Scalar x) {
  return std::lround(detach(x).item());
}

inline long long llround(Scalar x) {
  return std::llround(detach(x).item());
}

inline long lrint(Scalar x) {
  return std::lrint(detach(x).item());
}

inline long long llrint(Scalar x) {
  return std::llrint(detach(x).item());
}

inline bool isgreater(Scalar a, Scalar b) {
  return std::isgreater(detach(a).item(), detach(b).item());
}

inline bool isgreaterequal(Scalar a, Scalar b) {
  return std::isgreaterequal(detach(a).item(), detach(b).item());
}

inline bool isless(Scalar a, Scalar b) {
  return std::isless(detach(a).item(), detach(b).item());
}

inline bool islessequal(Scalar a, Scalar b) {
  return std::islessequal(detach(a).item(), detach(b).item());
}

inline bool islessgreater(Scalar a, Scalar b) {
  return std::islessgreater(detach(a).item(), detach(b).item());
}

inline bool isunordered(Scalar a, Scalar b) {
  return std::isunordered(detach(a).item(), detach(b).item());
}

// The parts of a floating-point number.

inline Scalar copysign(Scalar magnitude, Scalar sign) {
  return signbit(sign) ? -abs(magnitude) : abs(magnitude);
}

/// In two steps, since 2^exponent may be out of range when the result is not.
inline Scalar scalbln(Scalar x, long exponent) {
  const Scalar scaled =
      x * std::scalbln(1.0, exponent / 2) * std::scalbln(1.0, exponent - exponent / 2);
  return detail::with_value(std::scalbln(detach(x).item(), exponent), scaled);
}

inline Scalar scalbn(Scalar x, int exponent) {
  return scalbln(x, exponent);
}

inline Scalar ldexp(Scalar x, int exponent) {
  return scalbln(x, exponent);
}

inline Scalar frexp(Scalar x, int* exponent) {
  static_cast<void>(std::frexp(detach(x).item(), exponent));
  return ldexp(x, -*exponent);
}

inline Scalar modf(Scalar x, Scalar* whole) {
  *whole = std::trunc(detach(x).item());
  return std::isinf(whole->item()) ? 0 : x - *whole;
}

inline Scalar nextafter(Scalar x, Scalar toward) {
  return detail::with_value(std::nextafter(detach(x).item(), detach(toward).item()), x + 0);
}

inline Scalar nexttoward(Scalar x, long double toward) {
  return detail::with_value(std::nexttoward(detach(x).item(), toward), x + 0);
}

inline Scalar remquo(Scalar a, Scalar b, int* low_bits) {
  const double rest = std::remquo(detach(a).item(), detach(b).item(), low_bits);
  const double quotient = std::round((detach(a).item() - rest) / detach(b).item());
  return detail::with_value(rest, std::isnan(rest) ? rest * (a + b) : a - quotient * b);
}

inline Scalar remainder(Scalar a, Scalar b) {
  int low_bits = 0;
  return remquo(a, b, &low_bits);
}

}  // namespace switchback

template <>
struct std::numeric_limits<switchback::Scalar> : std::numeric_limits<double> {
 private:
  using Double = std::numeric_limits<double>;
  using Scalar = switchback::Scalar;

 public:
  static constexpr Scalar min() noexcept { return Double::min(); }
  static constexpr Scalar max() noexcept { return Double::max(); }
  static constexpr Scalar lowest() noexcept { return Double::lowest(); }
  static constexpr Scalar epsilon() noexcept { return Double::epsilon(); }
  static constexpr Scalar round_error() noexcept { return Double::round_error(); }
  static constexpr Scalar infinity() noexcept { return Double::infinity(); }
  static constexpr Scalar denorm_min() noexcept { return Double::denorm_min(); }
  // NOLINTBEGIN(readability-identifier-naming)
  static constexpr Scalar quiet_NaN() noexcept { return Double::quiet_NaN(); }
  static constexpr Scalar signaling_NaN() noexcept { return Double::signaling_NaN(); }
  // NOLINTEND(readability-identifier-naming)
};
