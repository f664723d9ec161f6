// Steihaug's method: conjugate gradients on the model g.p + p'Hp / 2, which stop at the edge of the
// trust region, and go there at once along a direction of negative curvature.
#include <algorithm>
#include <cmath>
#include <switchback/optim/methods.hpp>

#include "require.hpp"
#include "steps/trust_region.hpp"

namespace switchback {

namespace {

using detail::add_scaled;
using detail::dot;
using detail::norm;
using detail::Vector;
using detail::View;

/// The t >= 0 with |p + t d| = radius, for a p inside.
double distance_to_edge(View p, View d, double radius) {
  const double length = norm(d);
  const double inside = norm(p) / radius;
  const double along = dot(p, d) / length / radius;
  const double room = (1 - inside) * (1 + inside);
  return radius / length * room / (along + std::sqrt(along * along + room));
}

class Steihaug {
 public:
  explicit Steihaug(std::optional<double> radius) { region_.set_radius(radius.value_or(0)); }

  std::optional<double> move(const Iterate& at, Landscape& landscape) {
    if (!region_.has_radius()) {
      region_.set_radius(std::max(norm(at.x), 1.0));
    }
    const double steepness = norm(at.gradient);
    // More exact as the gradient falls, for fast convergence at the end.
    const double accuracy =
        std::clamp(std::sqrt(steepness / std::max(steepest_, steepness)) / 10, 1e-6, 0.1);
    const auto propose = [&](double radius, std::span<double> p) {
      return solve(at, radius, accuracy, p);
    };
    const auto predict = [&](View p) {
      at.curvature->times(p, product_);
      return dot(at.gradient, p) + dot(p, product_) / 2;
    };
    const std::optional<double> length =
        region_.move(at, landscape, {std::ref(propose), std::ref(predict)});
    steepest_ = std::max(steepest_, steepness);
    return length;
  }

  void state(Archive& archive) {
    archive.match("method", "NewtonCG");
    archive("steepest", steepest_);
    region_.state(archive);
  }

 private:
  /// Works on the model times `unit`, so that squares stay in range for any f.
  detail::Proposal solve(const Iterate& at, double radius, double accuracy, std::span<double> p) {
    const double unit = detail::normalizer(detail::largest(at.gradient));
    residual_.resize(p.size());
    product_.resize(p.size());
    detail::scale(-unit, at.gradient, residual_);
    way_ = residual_;
    std::ranges::fill(p, 0);
    double squared = dot(residual_, residual_);
    const double enough = accuracy * accuracy * squared;
    double change = 0;
    for (std::size_t count = 0; count < 2 * p.size() + 10 && squared > enough; ++count) {
      at.curvature->times(way_, product_);
      detail::scale(unit, product_, product_);
      const double bend = dot(way_, product_);
      const double curvature = std::isfinite(bend) ? bend : 0;
      const double to_edge = distance_to_edge(p, way_, radius);
      const double t = curvature > 0 ? std::min(squared / curvature, to_edge) : to_edge;
      add_scaled(p, t, way_, p);
      change += t * (t * curvature / 2 - squared);
      if (t == to_edge) {
        return {change / unit, radius};
      }
      add_scaled(residual_, -t, product_, residual_);
      const double before = std::exchange(squared, dot(residual_, residual_));
      add_scaled(residual_, squared / before, way_, way_);
    }
    return {change / unit, norm(p)};
  }

  detail::TrustRegion region_;
  double steepest_ = 0;

  Vector residual_;
  Vector way_;
  Vector product_;
};

}  // namespace

NewtonCG::operator Method() const {
  detail::require_positive("NewtonCG: radius", radius.value_or(1));
  return {Steihaug(radius)};
}

}  // namespace switchback
