// What a density gives outside its support and for invalid parameters. T is Tensor or Scalar.
#pragma once

#include <limits>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/rounding.hpp>
#include <switchback/ops/selection.hpp>

namespace switchback::detail {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The parameter, or NaN where it is not valid. That NaN reaches the value and every slope, and a
/// parameter that all the data share is tested only once.
template <class T>
T valid_if(const auto& is_valid, const T& parameter) {
  return parameter + where(is_valid, 0, detach(parameter) + not_a_number);
}

template <class T>
T positive(const T& x) {
  return valid_if(x > 0, x);
}

template <class T>
T not_negative(const T& x) {
  return valid_if(x >= 0, x);
}

template <class T>
T probability(const T& p) {
  return valid_if(detach(p) * (1 - detach(p)) >= 0, p);
}

/// A positive parameter whose limit at infinity is a distribution too.
template <class T>
T positive_or_infinite(const T& x) {
  return where(x == infinity, 1e20, positive(x));
}

/// -inf, or NaN where a parameter is.
template <class... T>
auto impossible(const T&... parameters) {
  return minimum((... + detach(parameters)), -infinity);
}

/// True for negative numbers, fractions, infinity and NaN.
template <class T>
auto is_not_count(const T& n) {
  return abs(floor(n)) - detach(n) != 0;
}

}  // namespace switchback::detail
