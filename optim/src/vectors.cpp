#include "vectors.hpp"

#include <algorithm>
#include <cmath>

namespace switchback::detail {

// The reductions walk four quarters side by side, since one running total would make each addition
// wait for the last.

double dot(View a, View b) {
  const std::size_t quarter = a.size() / 4;
  double first = 0;
  double second = 0;
  double third = 0;
  double fourth = 0;
#pragma omp simd reduction(+ : first, second, third, fourth)
  for (std::size_t i = 0; i < quarter; ++i) {
    first += a[i] * b[i];
    second += a[i + quarter] * b[i + quarter];
    third += a[i + 2 * quarter] * b[i + 2 * quarter];
    fourth += a[i + 3 * quarter] * b[i + 3 * quarter];
  }
  for (std::size_t i = 4 * quarter; i < a.size(); ++i) {
    fourth += a[i] * b[i];
  }
  return (first + second) + (third + fourth);
}

double largest(View a) {
  const std::size_t quarter = a.size() / 4;
  double most = 0;
  double zero = 0;  // a maximum drops NaN, but a sum of products with 0 keeps it
#pragma omp simd reduction(max : most) reduction(+ : zero)
  for (std::size_t i = 0; i < quarter; ++i) {
    const double first = std::abs(a[i]);
    const double second = std::abs(a[i + quarter]);
    const double third = std::abs(a[i + 2 * quarter]);
    const double fourth = std::abs(a[i + 3 * quarter]);
    most = larger(most, larger(larger(first, second), larger(third, fourth)));
    zero += (0 * first + 0 * second) + (0 * third + 0 * fourth);
  }
  for (const double element : a.subspan(4 * quarter)) {
    most = std::max(most, std::abs(element));
    zero += 0 * element;
  }
  return most + zero;
}

double norm(View a) {
  const double squared = dot(a, a);
  if (squared > 1e-200 && squared < 1e200) {
    return std::sqrt(squared);
  }
  const double factor = normalizer(largest(a));
  double total = 0;
  for (const double element : a) {
    total += (factor * element) * (factor * element);
  }
  return std::sqrt(total) / factor;
}

void add_scaled(View a, double factor, View b, std::span<double> out) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = a[i] + factor * b[i];
  }
}

void scale(double factor, View a, std::span<double> out) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = factor * a[i];
  }
}

double normalizer(double size) {
  return size > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(size), -1020, 1020)) : 1;
}

}  // namespace switchback::detail
