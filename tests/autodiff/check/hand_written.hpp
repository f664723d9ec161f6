// Checks of plain functions against slopes that were worked out for one point.
#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <string_view>
#include <switchback/check/check_gradient.hpp>
#include <vector>

namespace hand_written {

namespace sb = switchback;

using Vector = std::vector<double>;
using Function = std::function<double(std::span<const double>)>;

inline sb::GradientCheck check(const Function& f, const Vector& x, const Vector& gradient) {
  return sb::check_gradient(f, [&](const Vector& /*x*/) { return gradient; }, x);
}

inline sb::GradientCheck check_slope(const std::function<double(double)>& f, double x, double slope,
                                     sb::DType dtype = sb::DType::float64) {
  const auto claim = [&](double /*x*/) { return slope; };
  return dtype == sb::DType::float32 ? sb::check_gradient(f, claim, static_cast<float>(x))
                                     : sb::check_gradient(f, claim, x);
}

inline bool says(const sb::GradientCheck& result, std::string_view words) {
  return to_string(result).contains(words);
}

inline double sum_of_sines(std::span<const double> x) {
  double sum = 0;
  for (const double element : x) {
    sum += std::sin(element);
  }
  return sum;
}

inline Vector ramp(std::size_t size) {
  Vector x(size);
  for (std::size_t i = 0; i < size; ++i) {
    x[i] = 0.1 + static_cast<double>(i) / static_cast<double>(size);
  }
  return x;
}

inline Vector cosines(Vector x) {
  for (double& element : x) {
    element = std::cos(element);
  }
  return x;
}

}  // namespace hand_written
