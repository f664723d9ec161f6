// One tensor out of several.
#pragma once

#include <initializer_list>
#include <switchback/ops/integers.hpp>
#include <switchback/ops/operand.hpp>
#include <vector>

namespace switchback {

/// Joins the pieces along an axis that they have. Their other extents must agree.
Tensor concatenate(const std::vector<Tensor>& pieces, Integer axis = 0);

/// Moves the elements `shift` places up an axis. Those that leave come in at the other end.
Tensor roll(const Tensor& x, Integer shift, Integer axis);

/// The same along the row-major order.
Tensor roll(const Tensor& x, Integer shift);

/// Joins pieces of one shape along a new axis.
Tensor stack(const std::vector<Tensor>& pieces, Integer axis = 0);

inline Tensor stack(std::initializer_list<Tensor> pieces, Integer axis = 0) {
  return stack(std::vector(pieces), axis);
}

/// A template, so that a list of mixed kinds is one of Tensors.
template <std::same_as<Scalar> T>
Tensor stack(std::initializer_list<T> scalars) {
  return stack(std::span(scalars));
}

}  // namespace switchback
