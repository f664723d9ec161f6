#pragma once

#include <vector>

#include "tape/trace.hpp"

namespace switchback::detail {

/// Records the gradient of the trace's root with respect to each of its first `variable_count`
/// entries. Derivatives are ordinary operations, so they fuse with the rest and can be swept again.
std::vector<Tensor> sweep(const Trace& trace, std::size_t variable_count);

}  // namespace switchback::detail
