#include "vectors.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "kernels/vectorized.hpp"

namespace switchback::detail {

Vector make_vector(std::size_t size) {
  Vector vector;
  vector.reserve(size);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = 2 << 20;
  void* first = vector.data();
  std::size_t bytes = size * sizeof(double);
  if (std::align(huge_page, huge_page, first, bytes) != nullptr) {
    madvise(first, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
  vector.resize(size);
  return vector;
}

double dot(View a, View b) {
  return sum_elements(a.size(), [=](std::size_t i) { return a[i] * b[i]; });
}

double largest(View a) {
  const auto [most, zero] =
      reduce_elements<2>(a.size(), [=](std::size_t i, std::size_t lane, auto& totals) {
        totals[0][lane] = larger(totals[0][lane], std::abs(a[i]));
        totals[1][lane] += 0 * a[i];  // a maximum drops NaN, but this keeps it
      });
  return most.most() + zero.sum();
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
  for_each_element(out.size(), [=](std::size_t i) { out[i] = a[i] + factor * b[i]; });
}

void scale(double factor, View a, std::span<double> out) {
  for_each_element(out.size(), [=](std::size_t i) { out[i] = factor * a[i]; });
}

double normalizer(double size) {
  return size > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(size), -1020, 1020)) : 1;
}

}  // namespace switchback::detail
