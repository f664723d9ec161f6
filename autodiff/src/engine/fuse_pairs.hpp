#pragma once

#include "engine/graph.hpp"

namespace switchback::detail {

/// Moves each elementwise result that has one use into the kernel of that use, where there is such
/// a kernel. What was moved is left behind as a dead value.
void fuse_pairs(Graph& graph);

}  // namespace switchback::detail
