#include "kernels/linalg/panels.hpp"

#include "kernels/matmul.hpp"

namespace switchback::detail {
namespace {

struct Steps {
  std::ptrdiff_t down;
  std::ptrdiff_t across;
};

template <class T>
Steps steps_of(Block<const T> matrix, Read read) {
  const auto stride = static_cast<std::ptrdiff_t>(matrix.stride);
  return read == Read::plain ? Steps{stride, 1} : Steps{1, stride};
}

template <class T>
void* as_operand(const T* elements) {
  return const_cast<T*>(elements);  // NOLINT(*-const-cast): a kernel writes only its first array
}

/// Substitutes column by column, in a turned copy so that the lanes run along the rows of B.
template <class T>
void solve_band(Block<const T> L, Read read, Block<T> B, std::size_t rows, std::size_t columns) {
  std::array<std::array<T, band_rows>, panel_width> X;  // NOLINT(*-member-init)
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) {
      X[j][i] = B(i, j);
    }
  }
  std::array<T, band_rows> known{};
  Geometry geometry{.width = rows,
                    .lane_stride = {1, 0, 1},
                    .depth_stride = {0, steps_of(L, read).down, band_rows}};
  const Kernel multiply = find_matmul(dtype_of<T>, geometry);
  for (std::size_t solved = 0; solved < columns; ++solved) {
    const bool is_plain = read == Read::plain;
    const std::size_t j = is_plain ? columns - 1 - solved : solved;
    if (solved != 0) {
      geometry.depth = solved;
      multiply(geometry, {known.data(), as_operand(is_plain ? &L(j + 1, j) : &L(j, 0)),
                          X[is_plain ? j + 1 : 0].data()});
    }
    const T pivot = L(j, j);
    for (std::size_t i = 0; i < rows; ++i) {
      X[j][i] = (X[j][i] - known[i]) / pivot;
    }
  }
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) {
      B(i, j) = X[j][i];
    }
  }
}

}  // namespace

template <class T>
void Panels<T>::subtract_product(Block<T> C, Block<const T> A, Read read_a, Block<const T> B,
                                 Read read_b, ProductSize size) {
  const Steps a = steps_of(A, read_a);
  const Steps b = steps_of(B, read_b);
  const Geometry geometry{.width = size.columns,
                          .rows = size.rows,
                          .depth = size.depth,
                          .lane_stride = {1, 0, b.across},
                          .row_stride = {static_cast<std::ptrdiff_t>(C.stride), a.down, 0},
                          .depth_stride = {0, a.across, b.down},
                          .accumulate = true,
                          .parameter = negated_product};
  find_large_matmul(dtype_of<T>, geometry)(geometry,
                                           {C.data, as_operand(A.data), as_operand(B.data)});
}

template <class T>
void Panels<T>::solve_on_right(Block<const T> L, Read read, Block<T> B, std::size_t rows,
                               std::size_t columns) {
  each_band(rows, [=](std::size_t first, std::size_t end) {
    solve_band(L, read, B.from(first, 0), end - first, columns);
  });
}

template struct Panels<float>;
template struct Panels<double>;

}  // namespace switchback::detail
