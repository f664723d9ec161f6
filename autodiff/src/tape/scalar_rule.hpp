#pragma once

#include <array>
#include <optional>
#include <switchback/tape/scalar.hpp>

#include "engine/op.hpp"

namespace switchback::detail {

using ScalarOperands = std::array<Scalar, max_operands>;

/// An elementwise operation on Scalars, made from the same formula as its kernel and its pullback.
struct ScalarRule {
  double (*value)(const ScalarOperands&);
  /// With constants and an adjoint of 1, this is a slope. At most two operands have one.
  std::optional<Scalar> (*pullback)(Scalar adjoint, Scalar result, const ScalarOperands&,
                                    std::size_t operand);
  /// Computes and records an operation of one or two operands.
  Scalar (*apply)(const Op&, Scalar a, Scalar b);
};

/// Whether an operand whose slope is zero was not selected at all.
inline bool may_skip(const Op& op, std::size_t operand) {
  return op.flow == Flow::selects ||
         (op.flow == Flow::chains && operand == 1 && !scalar_cursor.records_slopes);
}

}  // namespace switchback::detail
