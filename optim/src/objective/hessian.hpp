#pragma once

#include <switchback/optim/iterate.hpp>

#include "objective/objective.hpp"

namespace switchback::detail {

/// The curvature of an Objective at a sample that the caller keeps up to date.
class Hessian final : public Curvature {
 public:
  Hessian(const Problem& problem, Objective& objective, const Sample& at);

  void times(View v, std::span<double> product) override;
  void matrix(std::span<double> hessian) override;

 private:
  [[nodiscard]] bool is_recorded() const { return !problem_.objective; }
  [[nodiscard]] BlockFunction recorded();
  void tape_product(View v, std::span<double> product);
  void difference_product(View v, std::span<double> product);
  /// Adds the change of gradient over a step of `length` along v, if that point is allowed.
  bool add_difference(View v, double length, std::span<double> product);
  void zero_held(std::span<double> vector) const;

  const Problem& problem_;
  Objective& objective_;
  const Sample& at_;
  BlockLayout layout_;
  Vector free_;  ///< v, with no held elements
  std::optional<Sample> probe_;
};

}  // namespace switchback::detail
