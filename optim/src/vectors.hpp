// Passes over flat vectors.
#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace switchback::detail {

using Vector = std::vector<double>;
using View = std::span<const double>;

/// std::max by value, which compilers vectorize in a reduction.
inline double larger(double a, double b) {
  return a > b ? a : b;
}

inline double smaller(double a, double b) {
  return a < b ? a : b;
}

/// 0 in place of a subnormal number. An average that decays would stick there, and be very slow.
inline double flushed(double number) {
  return std::abs(number) < std::numeric_limits<double>::min() ? 0 : number;
}

/// Zeros, on huge pages if there are many and the system offers them: a pass over several long
/// vectors is then much faster.
Vector make_vector(std::size_t size);

/// Gives an empty vector its size, as `make_vector` does.
inline void prepare(Vector& vector, std::size_t size) {
  if (vector.size() != size) {
    vector = make_vector(size);
  }
}

double dot(View a, View b);

/// The largest absolute value; NaN if an element is NaN or infinite.
double largest(View a);

/// The Euclidean norm, with no overflow or underflow on the way.
double norm(View a);

/// out = a + factor b. `out` may be `a` or `b`.
void add_scaled(View a, double factor, View b, std::span<double> out);

/// out = factor a. `out` may be `a`.
void scale(double factor, View a, std::span<double> out);

/// The power of two that brings a positive `size` near 1. Scaling by it rounds nothing.
double normalizer(double size);

}  // namespace switchback::detail
