#pragma once

#include <span>

#include "tape/node.hpp"

namespace switchback::detail {

/// Computes `nodes`, which are all pending or all on this thread's tape. Nodes behind them that
/// something else still refers to keep their values too, so that nothing is computed twice.
void evaluate(std::span<Node* const> nodes);

/// Computes `node` if need be, and returns its elements.
const void* evaluate(Node& node);

}  // namespace switchback::detail
