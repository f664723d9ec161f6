#pragma once

#include "engine/plan.hpp"

namespace switchback::detail {

/// Decides who fetches the next tile of each of the loop's streams: the kernels as they work, the
/// loop between its steps, or the processor unasked. Only the second kind stay in `streams`.
void assign_fetching(TileLoop& loop);

}  // namespace switchback::detail
