#pragma once

#include <vector>

#include "tape/trace.hpp"

namespace switchback::detail {

/// Which elements of a value the objective uses.
///
/// An element that was not selected contributes exactly zero, whatever lies behind it. A zero
/// adjoint that arithmetic produced is different: at a pole, as in square(sqrt(x)) at 0, it must
/// not claim a slope of zero. So where a pole lies ahead, the selection travels back beside the
/// adjoint.
struct Selection {
  enum class Kind : std::uint8_t { all, marked, unknown };

  Kind kind = Kind::all;
  Tensor marks = {};  ///< nonzero where selected
};

struct Adjoint {
  Tensor value;
  Selection selection;

  /// The selection as a tensor like `value`, whatever its kind.
  [[nodiscard]] Tensor marks() const;
};

Tensor filled_like(const Node& node, double value);

/// Records the adjoint of each of the trace's targets, given one for each of its roots. Derivatives
/// are ordinary operations, so they fuse with the rest and can be swept again.
std::vector<Adjoint> sweep(const Trace& trace, std::span<const Adjoint> seeds);

}  // namespace switchback::detail
