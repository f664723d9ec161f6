#pragma once

#include <optional>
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
  /// Whether what is not marked stays so nearby. If not, its zero adjoint may have a slope.
  bool is_firm = true;
};

struct Adjoint {
  Tensor value;
  Selection selection;

  /// The selection as a tensor like `value`, whatever its kind.
  [[nodiscard]] Tensor marks() const;
};

/// While one is alive, a slope of exactly zero in a recorded sweep does not select the adjoint that
/// it multiplies. That clears the NaN from the second derivatives of sqrt(0 * x), at the cost of
/// more masks.
class ZeroSlopesDeselect {
 public:
  ZeroSlopesDeselect() { ++alive; }
  ZeroSlopesDeselect(const ZeroSlopesDeselect&) = delete;
  ZeroSlopesDeselect& operator=(const ZeroSlopesDeselect&) = delete;
  ~ZeroSlopesDeselect() { --alive; }

  static bool holds() { return alive != 0; }

 private:
  static constinit inline thread_local int alive = 0;
};

Tensor filled_like(const Node& node, double value);

/// Records the adjoint of each of the trace's targets that the `seeds` of its roots reach.
/// Derivatives are ordinary operations, so they fuse with the rest and can be swept again.
std::vector<std::optional<Adjoint>> sweep(const Trace& trace,
                                          std::span<const std::optional<Adjoint>> seeds);

}  // namespace switchback::detail
