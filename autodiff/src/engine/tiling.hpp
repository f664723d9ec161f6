#pragma once

#include "engine/plan.hpp"
#include "engine/schedule.hpp"

namespace switchback::detail {

/// A loop without steps yet, with tiles sized for the cache and chunks sized for threads.
TileLoop size_tiles(const Graph& graph, const Schedule& schedule, const FusedLoop& loop,
                    bool is_beside_blas);

}  // namespace switchback::detail
