#pragma once

#include <switchback/check/subject.hpp>

#include "check/witness/probe.hpp"
#include "check/witness/witness.hpp"

namespace switchback::check {

/// Measures the slopes of each output by finite differences.
class Differences final : public Witness {
 public:
  /// Of a gradient.
  explicit Differences(const detail::Subject& subject);
  /// Of a matrix, whose `slopes` have a row for each output.
  Differences(Layout inputs, Layout slopes, Outputs function, Claims claims);

 private:
  void compute(View x, std::span<double> outputs) override { function_(x, outputs); }
  [[nodiscard]] std::size_t outputs() const override { return outputs_; }
  void judge_slopes(Examination& examination, View values, Indices only) override;

  /// The slopes to judge one by one, with those of each input together.
  [[nodiscard]] std::vector<std::size_t> single_slopes() const;
  [[nodiscard]] bool takes_directions(const BlockLayout::Block& block) const;

  Outputs function_;
  std::size_t outputs_ = 1;
};

/// It refers to `value`.
Outputs as_outputs(const detail::FlatValue& value);

}  // namespace switchback::check
