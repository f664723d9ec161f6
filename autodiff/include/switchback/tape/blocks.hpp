// The compiled side of derivatives.hpp, custom_op.hpp and checkpoint.hpp, where any point is a list
// of tensors.
#pragma once

#include <functional>
#include <string>
#include <switchback/tape/tensor.hpp>
#include <vector>

namespace switchback::detail {

using Blocks = std::vector<Tensor>;
using BlockFunction = std::function<Tensor(Blocks)>;

Blocks vjp(const BlockFunction& function, const Blocks& x, const Tensor& weights);
Tensor jvp(const BlockFunction& function, const Blocks& x, const Blocks& direction);
Blocks hvp(const BlockFunction& objective, const Blocks& x, const Blocks& direction);
/// The same, for an objective that is likely to use nothing but Scalars.
Blocks hvp_of_scalars(const BlockFunction& objective, const Blocks& x, const Blocks& direction);
/// With one column for each element of `x`, laid out in the shape `columns`.
Tensor jacobian(const BlockFunction& function, const Blocks& x, const Shape& columns);
Tensor hessian(const BlockFunction& objective, const Blocks& x, const Shape& columns);

/// From the results' adjoints, the results and the inputs, to the inputs' adjoints.
using OutsidePullback = std::function<Blocks(const Blocks&, const Blocks&, const Blocks&)>;

/// Joins `result`, which outside code computed from `inputs`, to the tape.
Tensor record_custom(std::string name, Blocks inputs, Tensor result, OutsidePullback pullback);

using Stretch = std::function<Blocks(const Blocks&)>;

Blocks record_checkpoint(Stretch stretch, Blocks inputs);

}  // namespace switchback::detail
