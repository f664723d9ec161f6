#pragma once

#include "engine/graph.hpp"

namespace switchback::detail {

/// Turns -(c x) into (-c) x where c is the smaller array, also through further products.
Graph absorb_negations(Graph graph);

}  // namespace switchback::detail
