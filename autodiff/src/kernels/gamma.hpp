// The gamma function's relatives on single numbers, for the arguments that no SIMD formula serves.
// None of them throws or touches global state.
#pragma once

#include <array>

namespace switchback::detail::single {

inline constexpr int max_polygamma_order = 100;

/// log(n!) - n log(n) + n for the small counts n that data are full of.
extern const std::array<double, 256> factorial_rests;

double lgamma(double x);

/// NaN unless `order` is a whole number from 0 to max_polygamma_order.
double polygamma(double order, double x);

/// A derivative of log(x!) - x log(x) + x, of order 2 or more.
double factorial_rest(double order, double x);

}  // namespace switchback::detail::single
