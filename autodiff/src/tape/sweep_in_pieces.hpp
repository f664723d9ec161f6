#pragma once

#include "tape/pieces.hpp"
#include "tape/segment.hpp"

namespace switchback::detail {

/// Does the work of `sweep_by_plan` with a plan for each piece: all run forward, oldest first, and
/// then backward.
void sweep_in_pieces(const Segment& segment, Pieces pieces, const Receiver& receive);

}  // namespace switchback::detail
