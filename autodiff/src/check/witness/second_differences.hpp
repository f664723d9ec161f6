#pragma once

#include <switchback/check/subject.hpp>

#include "check/slope/judge.hpp"
#include "check/witness/witness.hpp"

namespace switchback::check {

/// Measures a Hessian from the values of the objective alone.
class SecondDifferences final : public Witness {
 public:
  SecondDifferences(const Layout& inputs, detail::FlatValue value, Claims claims);

 private:
  void compute(View x, std::span<double> outputs) override { outputs[0] = value_(x); }
  void judge_slopes(Examination& examination, View values, Indices only) override;

  Finding judge_entry(const Vector& x, double value, std::size_t index, double claimed);
  /// With steps relative to each element's size, or to `least_size` if that is more.
  Finding judge_on_scale(Vector x, double value, std::size_t index, double claimed,
                         double least_size);

  detail::FlatValue value_;
};

}  // namespace switchback::check
