#include "kernels/linalg/kernels.hpp"
#include "kernels/linalg/lu.hpp"

namespace switchback::detail {
namespace {

Read read_of(std::int64_t parameter) {
  return (parameter & solve_transposed) != 0 ? Read::transposed : Read::plain;
}

/// The result, holding the right-hand sides.
template <class T>
Block<T> right_hand_sides(const Item<T>& item) {
  std::ranges::copy(item.operands[1], item.result.begin());
  return {item.result.data(), item.result.size() / item.rows};
}

template <class T>
void lu(const Item<T>& item) {
  LuFactors<T>::factor(item.operands[0], item.rows, item.result);
}

template <class T>
void solve(const Item<T>& item) {
  const Block<T> B = right_hand_sides(item);
  LuFactors(item.operands[2].data(), item.rows).solve(B, B.stride, read_of(item.parameter));
}

template <class T>
void solve_triangular(const Item<T>& item) {
  const Block<T> B = right_hand_sides(item);
  const TriangularSystem system{.is_upper = (item.parameter & solve_upper) != 0,
                                .read = read_of(item.parameter)};
  Lapack<T>::solve_triangular(item.matrix(0), system, B, item.rows, B.stride);
}

}  // namespace

Kernel find_lu(DType dtype, const Geometry& /*geometry*/) {
  return batched<lu, lu>(dtype);
}

Kernel find_solve(DType dtype, const Geometry& /*geometry*/) {
  return batched<solve, solve>(dtype);
}

Kernel find_solve_triangular(DType dtype, const Geometry& /*geometry*/) {
  return batched<solve_triangular, solve_triangular>(dtype);
}

}  // namespace switchback::detail
