// Dividing a long computation, so that the turns of a loop share a few short plans.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tape/tape.hpp"
#include "tape/trace.hpp"

namespace switchback::detail {

/// Goes back along the tape a piece at a time. A piece's roots are the nodes in it that were
/// demanded, at first by the caller and then for later pieces.
class Pieces {
 public:
  /// Nothing, if one plan serves the trace of these recorded `roots` better.
  static std::optional<Pieces> of(std::span<Node* const> roots, const Reach& reach);

  /// Moves to the piece before. False once nothing is demanded.
  bool next();

  /// Makes `node` a root of an earlier piece, unless the whole trace stops at it.
  void demand(Node& node);

  [[nodiscard]] std::span<Node* const> roots() const { return roots_; }
  [[nodiscard]] const Reach& reach() const { return reach_; }

 private:
  static constexpr std::size_t shortest = 64;
  static constexpr std::size_t longest = 8192;

  explicit Pieces(const Reach& whole) : whole_(whole), reach_(whole) {}

  [[nodiscard]] std::span<Node* const> up_to_latest_demand() const;
  std::size_t find_start(std::span<Node* const> nodes);

  Reach whole_;
  Reach reach_;
  std::vector<Node*> demanded_;  ///< a heap, with the latest on top
  std::vector<Node*> roots_;
  std::size_t period_ = 0;  ///< the length of the last piece that repeated
  /// The length of a piece that does not repeat. It grows while none does.
  std::size_t stride_ = shortest;
};

}  // namespace switchback::detail
