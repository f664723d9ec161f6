#pragma once

#include <switchback/check/subject.hpp>
#include <switchback/tape/flat.hpp>

#include "check/witness/witness.hpp"

namespace switchback::check {

/// Takes the true slopes from the tape, and allows only for rounding.
class TapeWitness final : public Witness {
 public:
  /// It refers to `objective` and `point`.
  TapeWitness(const detail::TapeObjective& objective, const Params& point, Claims claims);

  [[nodiscard]] Reference reference() const override { return Reference::tape; }

 private:
  class Comparison;

  void compute(View x, std::span<double> outputs) override;
  void judge_slopes(Examination& examination, View values, Indices only) override;

  /// NaN outside the domain.
  Vector tape_gradient(View x);

  const detail::TapeObjective& objective_;
  Flat<Params> flat_;
};

}  // namespace switchback::check
