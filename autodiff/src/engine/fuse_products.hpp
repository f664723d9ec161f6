#pragma once

#include "engine/graph.hpp"

namespace switchback::detail {

/// Moves each product that has one use into the kernel of that use, where there is such a kernel.
/// The products are left behind as dead values.
void fuse_products(Graph& graph);

}  // namespace switchback::detail
