// The inverse of a curvature, and the directions in which it has none.
#pragma once

#include <functional>
#include <optional>
#include <switchback/tape/tensor.hpp>
#include <vector>

namespace switchback::inference {

/// Of a symmetric matrix G.
struct Whitening {
  Tensor basis;  ///< B, with B' G B = I, so that B B' inverts G where that can be done
  Tensor flat;   ///< the other directions, of unit length in `units`
  Tensor units;  ///< for each coordinate: the root of G's diagonal, or 1
  double least_eigenvalue = 1;  ///< in those units

  [[nodiscard]] std::size_t rank() const { return basis.shape()[1]; }

  /// For each row of `map`, whether that combination of coordinates moves along a flat direction.
  [[nodiscard]] std::vector<bool> moves(const Tensor& map, double tolerance) const;
};

/// Directions whose eigenvalue is not above `least` are flat. The coordinates keep their units.
Whitening whiten(const Tensor& matrix, double least);

/// The same in units that give the matrix a diagonal of ones.
Whitening whiten_balanced(const Tensor& matrix, double least);

/// (A B)' (A B) for a basis B, or A' A if there is none.
using GramFunction = std::function<Tensor(const std::optional<Tensor>& basis)>;

/// For G = A' A. Where G has lost digits it goes back to A, and so resolves columns that are
/// independent by only 1e-11.
Whitening whiten_columns(const GramFunction& gram);

/// (A B)' (A B)
Tensor gram_of(const Tensor& A, const std::optional<Tensor>& basis = std::nullopt);

}  // namespace switchback::inference
