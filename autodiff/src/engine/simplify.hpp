#pragma once

#include "engine/graph.hpp"

namespace switchback::detail {

/// The same outputs from less work. Every rewrite holds for inf and NaN too.
Graph simplify(const Graph& graph);

}  // namespace switchback::detail
