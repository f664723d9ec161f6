// Runs the check on plain functions and gradients, with no tape.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <span>
#include <vector>

#include "check/flat_check.hpp"

namespace hand_written {

namespace sb = switchback;

using Vector = std::vector<double>;
using Function = std::function<double(std::span<const double>)>;

inline sb::GradientCheck check(Function f, const Vector& x, const Vector& gradient,
                               sb::DType dtype = sb::DType::float64) {
  const sb::check::FlatFunction function{std::move(f), {{"x", x.size(), dtype}}, [](std::size_t i) {
                                           return fmt::format("x({})", i);
                                         }};
  return sb::check::check_flat(function, x, gradient);
}

inline sb::GradientCheck check_slope(const std::function<double(double)>& f, double x, double slope,
                                     sb::DType dtype = sb::DType::float64) {
  return check([&](std::span<const double> point) { return f(point[0]); }, {x}, {slope}, dtype);
}

}  // namespace hand_written
