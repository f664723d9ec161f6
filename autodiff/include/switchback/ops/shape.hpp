// The same elements in another arrangement. Inside an objective these move no data.
#pragma once

#include <switchback/ops/integers.hpp>
#include <switchback/tape/tensor.hpp>

namespace switchback {

/// Keeps the row-major order. One extent may be -1, for whatever is left.
Tensor reshape(Tensor x, const Integers& shape);

/// A vector of the elements in row-major order.
Tensor flatten(Tensor x);

/// Removes every axis of extent 1, or the given ones, which must have that extent.
Tensor squeeze(Tensor x);
Tensor squeeze(Tensor x, const Integers& axes);

/// Reverses the elements along every axis, or along the given ones.
Tensor flip(Tensor x);
Tensor flip(Tensor x, const Integers& axes);

/// Inserts an axis of extent 1, which becomes axis `axis` of the result.
Tensor expand_dims(Tensor x, Integer axis);

/// Reverses the axes.
Tensor transpose(Tensor x);

/// Axis i of the result is axis `order[i]` of `x`.
Tensor transpose(Tensor x, const Integers& order);

/// Repeats `x` to fill `shape`, by NumPy's rule.
Tensor broadcast(Tensor x, Shape shape);

}  // namespace switchback
