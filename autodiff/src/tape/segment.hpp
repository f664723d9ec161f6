// The reverse sweep over the tensor operations between two barriers.
#pragma once

#include <functional>
#include <span>
#include <switchback/tape/recording.hpp>

#include "tape/sweep.hpp"

namespace switchback::detail {

/// An adjoint on its way from one segment to an earlier one.
struct Passed {
  Tensor value;
  Tensor marks = {};  ///< nonzero where selected; not kept for variables
};

struct Segment {
  std::span<Node* const> roots;
  /// One for each root. With none, the only root is the objective's result.
  std::span<const Passed> seeds;
  Reach reach;
  /// Whether to compute the objective's result along the way.
  bool computes_result = false;
};

using Receiver = std::function<void(Node& target, Passed adjoint)>;

/// Runs a plan, and gives `receive` a constant for each active node at which the segment begins.
void sweep_by_plan(const Segment& segment, const Receiver& receive);

/// The same, but it only records the adjoints, for an outer recording to differentiate.
void sweep_symbolically(const Segment& segment, const Receiver& receive);

}  // namespace switchback::detail
