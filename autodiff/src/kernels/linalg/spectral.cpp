#include <vector>

#include "kernels/linalg/kernels.hpp"
#include "kernels/linalg/lapack.hpp"

namespace switchback::detail {
namespace {

/// The sign that makes the first large element positive. LAPACK's own can flip at any small change,
/// and that of the largest element would flip at vectors as common as (1, -1).
template <class T>
T orientation(std::span<const T> vector) {
  constexpr T large = 0.55F;
  const auto size = [](T x) { return std::abs(x); };
  const T threshold = large * size(std::ranges::max(vector, {}, size));
  const auto first = std::ranges::find_if(vector, [&](T x) { return size(x) >= threshold; });
  return first != vector.end() && *first < 0 ? -1 : 1;
}

template <class T>
void eigh(const Item<T>& item) {
  const std::size_t n = item.rows;
  const bool wants_vectors = item.result.size() > n;
  std::vector<T> work(n * n);
  each_in_lower_triangle(
      n, [&](auto i, auto j) { work[i * n + j] = symmetric_element(item.matrix(0), i, j); });
  if (!all_finite(std::span(work)) ||
      !Lapack<T>::eigh(work.data(), item.result.first(n), wants_vectors)) {
    fill_with_nan(item.result);
    return;
  }
  const Block<T> V{item.result.data() + n, n};
  for (std::size_t j = 0; j < n && wants_vectors; ++j) {
    const std::span<const T> vector(&work[j * n], n);
    const T sign = orientation(vector);
    for (std::size_t i = 0; i < n; ++i) {
      V(i, j) = sign * vector[i];
    }
  }
}

template <class T>
void svd(const Item<T>& item) {
  const std::size_t count = std::min(item.rows, item.columns);
  const bool wants_vectors = item.result.size() > count;
  T* left = wants_vectors ? item.result.data() + count : nullptr;
  T* right = wants_vectors ? left + item.rows * count : nullptr;
  std::vector<T> work(item.operands[0].begin(), item.operands[0].end());
  if (!all_finite(item.operands[0]) ||
      !Lapack<T>::svd(work.data(), item.rows, item.columns, item.result.data(), left, right)) {
    fill_with_nan(item.result);
  }
}

template <class T>
void unpack(const Item<T>& item) {
  std::copy_n(item.operands[1].begin() + item.parameter, item.result.size(), item.result.begin());
}

template <class T>
void copy(const Item<T>& item) {
  std::ranges::copy(item.operands[0], item.result.begin());
}

}  // namespace

Kernel find_eigh(DType dtype, const Geometry& /*geometry*/) {
  return batched<eigh, eigh>(dtype);
}

Kernel find_svd(DType dtype, const Geometry& /*geometry*/) {
  return batched<svd, svd>(dtype);
}

Kernel find_unpack(DType dtype, const Geometry& /*geometry*/) {
  return batched<unpack, unpack>(dtype);
}

Kernel find_matrix_copy(DType dtype, const Geometry& /*geometry*/) {
  return batched<copy, copy>(dtype);
}

}  // namespace switchback::detail
