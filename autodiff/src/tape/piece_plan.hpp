// The plan of one piece of a long reverse sweep.
#pragma once

#include <memory>
#include <span>

#include "tape/trace.hpp"

namespace switchback::detail {

/// What is known of an adjoint between two pieces without looking at it: whether there is one, and
/// its Selection. In this order, the sum of two adjoints has the greater of their forms.
enum class AdjointForm : std::uint8_t { none, firmly_marked, loosely_marked, unknown, all, one };

constexpr bool has_marks(AdjointForm form) {
  return form == AdjointForm::firmly_marked || form == AdjointForm::loosely_marked;
}

/// `one`, the seed of the objective's result, is built into its plan.
constexpr bool has_array(AdjointForm form) {
  return form != AdjointForm::none && form != AdjointForm::one;
}

/// What later pieces ask of a root.
struct RootUse {
  AdjointForm seed;
  bool is_exported;  ///< whether they read its value
};

/// The plan runs the piece forward, pauses, and runs it backward. Its arrays are, in order:
///
///  - inputs: the trace's; each root's seed and marks; each target's adjoint and marks;
///  - outputs: each exported root; the targets' arrays again, which it adds to.
///
/// Only what the forms call for is among them. `Plan::notes` has the form for each target.
std::shared_ptr<const Plan> plan_of_piece(Trace& trace, const Reach& reach,
                                          std::span<const RootUse> uses);

}  // namespace switchback::detail
