#pragma once

#include <functional>
#include <optional>
#include <switchback/optim/archive.hpp>
#include <switchback/optim/iterate.hpp>
#include <switchback/optim/landscape.hpp>

#include "vectors.hpp"

namespace switchback::detail {

/// A step that a model of the objective favours.
struct Proposal {
  double change;  ///< that the model predicts, which is negative
  double length;  ///< in the norm that the radius limits
};

struct Model {
  /// Writes the best step that is no longer than `radius`.
  std::function<Proposal(double radius, std::span<double> step)> propose;
  /// The predicted change for any step. It is asked about one that bounds have cut short.
  std::function<double(View step)> predict;
};

/// How far a model is trusted: the radius grows when the model predicts well, and shrinks when not.
class TrustRegion {
 public:
  [[nodiscard]] bool has_radius() const { return radius_ > 0; }
  void set_radius(double radius) { radius_ = radius; }

  /// Visits proposals until one lowers the objective, and returns its length.
  std::optional<double> move(const Iterate& at, Landscape& landscape, const Model& model);

  /// What the first proposal of the last move gained, as a share of what was predicted.
  [[nodiscard]] double first_share() const { return first_share_; }

  void state(Archive& archive) { archive("radius", radius_); }

 private:
  double radius_ = 0;
  double first_share_ = 0;
  Vector step_;
  Vector point_;
};

}  // namespace switchback::detail
