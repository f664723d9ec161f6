// Reading rows by index, and its adjoint.
#pragma once

#include <string_view>
#include <switchback/tape/tensor.hpp>

namespace switchback::detail {

/// Throws unless the indices are int64 and fit `axis` of the shape `table`.
void require_indices(std::string_view operation, const Tensor& indices, const Shape& table,
                     std::size_t axis);

/// The checked positions of the rows that int64 indices or a bool mask name.
Tensor resolve_rows(std::string_view operation, const Tensor& table, const Tensor& indices);

/// The shape of table[indices].
Shape gathered_shape(const Shape& table, const Shape& indices);

/// table[indices], for indices that are known to fit.
Tensor gather_rows(const Tensor& table, const Tensor& indices);

/// The adjoint of `gather_rows`: zeros of the shape `table`, to which `values` are added.
Tensor scatter_rows(Tensor values, const Tensor& indices, const Shape& table);

/// take_along_axis, for indices that are known to fit and are not negative.
Tensor gather_along(const Tensor& x, Tensor indices, std::size_t axis);

}  // namespace switchback::detail
