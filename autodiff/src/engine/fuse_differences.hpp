#pragma once

#include "engine/graph.hpp"

namespace switchback::detail {

/// Moves each difference into the kernels of its uses, if they all have such a kernel and
/// subtracting again is cheaper than storing. The differences are left behind as dead values.
void fuse_differences(Graph& graph);

}  // namespace switchback::detail
