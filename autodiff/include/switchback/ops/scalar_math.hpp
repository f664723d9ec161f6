// What else templated code expects of a type that stands in for double.
#pragma once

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

inline Scalar fdim(Scalar a, Scalar b) {
  return relu(a - b);
}

/// Rounded once, like std::fma.
inline Scalar fma(Scalar a, Scalar b, Scalar c) {
  const double value = std::fma(detach(a).item(), detach(b).item(), detach(c).item());
  return detail::ScalarAccess::make(value, detail::ScalarAccess::id(a * b + c));
}

inline bool signbit(Scalar x) {
  return std::signbit(detach(x).item());
}

inline Scalar copysign(Scalar magnitude, Scalar sign) {
  return signbit(sign) ? -abs(magnitude) : abs(magnitude);
}

/// In two steps, since 2^exponent may be out of range when the result is not.
inline Scalar ldexp(Scalar x, int exponent) {
  return x * std::ldexp(1.0, exponent / 2) * std::ldexp(1.0, exponent - exponent / 2);
}

inline Scalar scalbn(Scalar x, int exponent) {
  return ldexp(x, exponent);
}

inline Scalar frexp(Scalar x, int* exponent) {
  static_cast<void>(std::frexp(detach(x).item(), exponent));
  return ldexp(x, -*exponent);
}

inline Scalar modf(Scalar x, Scalar* whole) {
  *whole = std::trunc(detach(x).item());
  return std::isinf(whole->item()) ? 0 : x - *whole;
}

inline Scalar remainder(Scalar a, Scalar b) {
  const double rest = std::remainder(detach(a).item(), detach(b).item());
  const double quotient = std::round((detach(a).item() - rest) / detach(b).item());
  return detail::ScalarAccess::make(rest, detail::ScalarAccess::id(a - quotient * b));
}

inline Scalar lerp(Scalar a, Scalar b, Scalar t) {
  return (1 - t) * a + t * b;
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
