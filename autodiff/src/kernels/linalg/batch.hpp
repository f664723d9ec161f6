// Turns a function of one matrix into a kernel for a batch of either precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "kernels/kernel.hpp"

namespace switchback::detail {

/// A row-major matrix, or the part of one from some element on.
template <class T>
struct Block {
  T& operator()(std::size_t row, std::size_t column) const { return data[row * stride + column]; }

  [[nodiscard]] Block from(std::size_t row, std::size_t column) const {
    return {data + row * stride + column, stride};
  }

  operator Block<const T>() const { return {data, stride}; }

  T* data;
  std::size_t stride;
};

/// The arrays of one member of a batch.
template <class T>
struct Item {
  /// Operand `k` as a matrix with the columns of the first.
  [[nodiscard]] Block<const T> matrix(std::size_t k) const { return {operands[k].data(), columns}; }

  std::span<T> result;
  std::array<std::span<const T>, max_operands> operands;
  std::size_t rows;  ///< of the first operand
  std::size_t columns;
  std::int64_t parameter;
};

template <class T, void (*Function)(const Item<T>&)>
void each_item(const Geometry& geometry, const Pointers& pointers) {
  for (std::size_t index = 0; index < geometry.rows; ++index) {
    const auto array = [&](std::size_t k) {
      return std::span(row_of<T>(geometry, pointers, k, index),
                       static_cast<std::size_t>(geometry.row_stride[k]));
    };
    Function({array(0),
              {array(1), array(2), array(3)},
              geometry.depth,
              geometry.width,
              geometry.parameter});
  }
}

template <void (*Single)(const Item<float>&), void (*Double)(const Item<double>&)>
Kernel batched(DType dtype) {
  return dtype == DType::float32 ? &each_item<float, Single> : &each_item<double, Double>;
}

template <class T>
bool all_finite(std::span<T> values) {
  return std::ranges::all_of(values, [](auto x) { return std::isfinite(x); });
}

template <class T>
void fill_with_nan(std::span<T> values) {
  std::ranges::fill(values, std::numeric_limits<T>::quiet_NaN());
}

/// Calls visit(i, j) for each j <= i with i in [top, bottom) and j in [first, end). It takes a few
/// rows at a time, so that each cache line of the elements (j, i) is used up at once.
void each_in_rows(std::size_t top, std::size_t bottom, std::size_t first, std::size_t end,
                  auto visit) {
  constexpr std::size_t few = 8;
  for (; top < bottom; top += few) {
    const std::size_t last = std::min(top + few, bottom);
    for (std::size_t j = first; j < std::min(end, last); ++j) {
#pragma GCC unroll 1  // unrolled, it takes twice as long
      for (std::size_t i = std::max(top, j); i < last; ++i) {
        visit(i, j);
      }
    }
  }
}

/// The same for every j <= i < n.
void each_in_lower_triangle(std::size_t n, auto visit) {
  constexpr std::size_t strip = 64;
  for (std::size_t first = 0; first < n; first += strip) {
    each_in_rows(first, n, first, first + strip, visit);
  }
}

/// The root of how far from symmetric a matrix may be beside an element of this `size`. It is wide
/// enough for finite differences in one element, even in float32.
inline double root_allowance(double size) {
  constexpr double tolerance = 0.01;
  return std::sqrt(tolerance * std::abs(size));
}

/// Whether A(i, j) and A(j, i) are finite, and differ by at most the product of two allowances.
template <class T>
bool mirrors(Block<const T> A, std::size_t i, std::size_t j, std::span<const double> allowances) {
  const double difference = std::abs(A(i, j) - A(j, i));
  return difference <= allowances[i] * allowances[j] && difference < HUGE_VAL;
}

/// The allowances for a matrix whose elements are bounded by its diagonal.
template <class T>
std::vector<double> diagonal_allowances(Block<const T> A, std::size_t n) {
  std::vector<double> allowances(n);
  for (std::size_t i = 0; i < n; ++i) {
    allowances[i] = root_allowance(A(i, i));
  }
  return allowances;
}

/// The element of (A + A') / 2, without overflow.
template <class T>
T symmetric_element(Block<const T> A, std::size_t i, std::size_t j) {
  return A(i, j) + (A(j, i) - A(i, j)) / 2;
}

}  // namespace switchback::detail
