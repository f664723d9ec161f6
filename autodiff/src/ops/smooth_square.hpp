// A length has a kink at 0, but its square has none. Recorded as a sum of squares, the square keeps
// its second derivatives there.
#pragma once

#include "tape/node.hpp"

namespace switchback {

namespace ops {
extern const Op norm;
}  // namespace ops

namespace detail {

/// Whether `x` is a live result of norm, stddev, hypot or abs that is not computed yet.
bool is_length(const Tensor& x);

/// The square of such a result, from its operands.
Tensor smooth_square(const Tensor& length);

}  // namespace detail

}  // namespace switchback
