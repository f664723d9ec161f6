// The reverse sweep over Scalars, in two forms with one interface.
#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "tape/segment.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {

/// The adjoint of a record that the result does not use.
inline constexpr double unused_adjoint = -0.0;

inline bool is_unused(double adjoint) {
  return std::bit_cast<std::uint64_t>(adjoint) == std::bit_cast<std::uint64_t>(unused_adjoint);
}

/// Adding 0.0 marks the total as used, and does not wait for the part.
inline void add_to(double& total, double part) {
  total = (total + 0.0) + part;
}

struct ScalarAdjoint {
  Scalar value;
  /// If not, the value is zero, though an outer recording may find that it has a slope.
  bool is_selected = true;
};

/// Multiplies stored slopes. Its adjoints are constants.
class NumericScalarSweep {
 public:
  /// What has arrived for each element of a tensor.
  using Elements = std::vector<double>;

  explicit NumericScalarSweep(Tape& tape);

  void add(Scalar x, ScalarAdjoint adjoint);
  /// Passes on the adjoints of the records after `barrier`, or of all if it is null.
  void run_back_to(const Barrier* barrier);
  /// Nothing if the result does not use this Scalar.
  [[nodiscard]] std::optional<ScalarAdjoint> adjoint(Scalar x) const;
  /// Adds the adjoints of the Scalars that were read. `elements` stays empty while none is used.
  void collect(const ScalarTape::Read& read, Elements& elements) const;
  /// In float64.
  static Passed as_tensors(const Elements& elements, const Shape& shape);

 private:
  [[nodiscard]] double careful_product(double adjoint, std::uint64_t index, std::size_t side) const;

  ScalarTape& tape_;
  std::uint32_t level_;
  std::uint64_t next_;
  std::vector<double>& adjoints_;
};

/// Applies the logged operations' rules to Scalars, so that an outer recording sees the sweep.
class SymbolicScalarSweep {
 public:
  using Elements = std::vector<std::optional<ScalarAdjoint>>;

  SymbolicScalarSweep(Tape& tape, std::uint64_t first_sequence);

  void add(Scalar x, ScalarAdjoint adjoint);
  void run_back_to(const Barrier* barrier);
  void collect(const ScalarTape::Read& read, Elements& elements);
  static Passed as_tensors(const Elements& elements, const Shape& shape);

 private:
  /// Nothing if the result does not use this Scalar.
  [[nodiscard]] std::optional<ScalarAdjoint> adjoint(Scalar x);
  /// Null for a constant, and for what is older than the recording.
  std::optional<ScalarAdjoint>* slot(Scalar x);
  void pull_back(const ScalarTape::Operation& operation, ScalarAdjoint adjoint);

  ScalarTape& tape_;
  Observer* observer_;
  std::uint64_t first_sequence_;
  std::size_t next_;
  std::vector<std::vector<std::optional<ScalarAdjoint>>> adjoints_;  ///< for each level
};

}  // namespace switchback::detail
