#pragma once

#include <switchback/optim/classify.hpp>
#include <switchback/tape/tensor.hpp>

#include "vectors.hpp"

namespace switchback::detail {

/// The eigenvalues of a symmetric matrix H in balanced units, and which of their signs can be
/// trusted.
class Spectrum {
 public:
  /// An eigenvalue counts as zero below `precision` times the largest.
  Spectrum(View matrix, std::size_t size, double precision);

  /// Also counts as zero each eigenvalue that is far from what a `nearby` matrix has along its
  /// vector.
  void compare_with(View nearby);

  [[nodiscard]] std::size_t positive() const;
  [[nodiscard]] std::size_t negative() const;
  [[nodiscard]] std::size_t zero() const { return units_.size() - positive() - negative(); }
  [[nodiscard]] Definiteness definiteness() const;

  /// -g / H, with each zero eigenvalue at the size of the precision. Along a direction that is
  /// exactly flat, any slope makes the step infinite.
  [[nodiscard]] Vector newton_step(View gradient) const;

 private:
  Vector units_;
  Tensor vectors_;
  Vector values_;  ///< 0 where the sign is not known
  double floor_ = 0;
};

}  // namespace switchback::detail
