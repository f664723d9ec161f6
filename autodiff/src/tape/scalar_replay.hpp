// Many derivatives from one recording, for a function that uses nothing but Scalars.
#pragma once

#include <optional>
#include <switchback/tape/blocks.hpp>
#include <switchback/tape/recording.hpp>

#include "tape/tape.hpp"

namespace switchback::detail {

/// Sweeps the stored slopes forward, backward, or forward and then backward for second derivatives.
/// That is far cheaper than recording a sweep and sweeping it again, which remains the general way.
///
/// A forward sweep does not know the rules for poles and for what was not selected. Where they
/// matter it meets 0 times inf or NaN, and then gives no answer.
class ScalarReplay {
 public:
  enum class Order : std::uint8_t { first, second };

  /// Calls `function` once.
  ScalarReplay(const BlockFunction& function, const Blocks& x, Order order);

  [[nodiscard]] const Tensor& outputs() const { return outputs_; }

  /// Whether the recording is an outermost one of Scalars alone. If not, ask for nothing below.
  [[nodiscard]] bool applies() const { return applies_; }

  /// The gradient of one output.
  [[nodiscard]] Blocks row(std::size_t output) const;
  [[nodiscard]] std::optional<Blocks> jvp(const Blocks& direction) const;
  [[nodiscard]] std::optional<Blocks> hvp(const Blocks& direction) const;

 private:
  [[nodiscard]] bool holds_scalars_alone() const;
  void sweep_forward(const Blocks& direction, std::span<double> tangents) const;
  template <class AdjointOf>
  Blocks gather_adjoints(AdjointOf adjoint_of) const;

  Tape& tape_ = Tape::of_this_thread();
  ScalarTape& scalars_ = tape_.scalars();
  Recording recording_;
  Blocks variables_;
  Tensor outputs_;
  bool applies_ = false;
};

}  // namespace switchback::detail
