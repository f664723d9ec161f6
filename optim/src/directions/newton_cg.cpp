// Steihaug's method: conjugate gradients on the model g.p + p'Hp / 2, which stop at the edge of the
// trust region, and go there at once along a direction of negative curvature.
#include <algorithm>
#include <cmath>
#include <switchback/optim/methods.hpp>

#include "directions/faces.hpp"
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
  const double room = std::max((1 - inside) * (1 + inside), 0.0);
  const double root = std::sqrt(along * along + room);
  return radius / length * (along > 0 ? room / (along + root) : root - along);
}

/// Works on the model times a unit, so that squares stay in range for any f.
class ConjugateSolver {
 public:
  /// It is done when the model's gradient has fallen to `accuracy` times the objective's.
  void set_up(const Iterate& at, double radius, double accuracy) {
    curvature_ = at.curvature;
    radius_ = radius;
    unit_ = detail::normalizer(detail::largest(at.gradient));
    enough_ = accuracy * unit_ * norm(at.gradient);
  }

  /// Moves `p` on from where the model has this `gradient`, and returns the model's change.
  double solve(View gradient, const std::vector<bool>& fixed, std::span<double> p) {
    residual_.resize(p.size());
    detail::scale(-unit_, gradient, residual_);
    way_ = residual_;
    double squared = dot(residual_, residual_);
    double change = 0;
    for (std::size_t count = 0; count < 2 * p.size() + 10 && squared > enough_ * enough_; ++count) {
      const double bend = bend_of_way(fixed);
      const double to_edge = distance_to_edge(p, way_, radius_);
      const double t = bend > 0 ? std::min(squared / bend, to_edge) : to_edge;
      add_scaled(p, t, way_, p);
      change += t * (t * bend / 2 - squared);
      if (t == to_edge) {
        break;
      }
      add_scaled(residual_, -t, product_, residual_);
      const double before = std::exchange(squared, dot(residual_, residual_));
      add_scaled(residual_, squared / before, way_, way_);
    }
    return change / unit_;
  }

 private:
  /// d'Hd, or 0 where H is not finite. It leaves H d in `product_`.
  double bend_of_way(const std::vector<bool>& fixed) {
    product_.resize(way_.size());
    curvature_->times(way_, product_);
    detail::scale(unit_, product_, product_);
    for (std::size_t i = 0; i < fixed.size(); ++i) {
      product_[i] = fixed[i] ? 0 : product_[i];
    }
    const double bend = dot(way_, product_);
    return std::isfinite(bend) ? bend : 0;
  }

  Curvature* curvature_ = nullptr;
  double radius_ = 0;
  double unit_ = 1;
  double enough_ = 0;
  Vector residual_;
  Vector way_;
  Vector product_;
};

void finite_product(const Iterate& at, View v, std::span<double> product) {
  at.curvature->times(v, product);
  if (std::isnan(detail::largest(product))) {
    std::ranges::fill(product, 0);
  }
}

class Steihaug {
 public:
  explicit Steihaug(std::optional<double> radius) { region_.set_radius(radius.value_or(0)); }

  std::optional<double> move(const Iterate& at, Landscape& landscape) {
    if (!region_.has_radius()) {
      region_.set_radius(std::max(norm(at.x), 1.0));
    }
    const double steepness = norm(at.gradient);
    steepest_ = std::max(steepest_, steepness);
    // More exact as the gradient falls, for fast convergence at the end.
    const double accuracy = std::max(std::sqrt(steepness / steepest_) / 10, 1e-6);
    const auto propose = [&](double radius, std::span<double> p) {
      solver_.set_up(at, radius, accuracy);
      const double change = at.walls == nullptr ? solve_freely(at, p) : solve_within_walls(at, p);
      return detail::Proposal{change, std::min(norm(p), radius)};
    };
    const auto predict = [&](View p) {
      Vector product(p.size());
      finite_product(at, p, product);
      return dot(at.gradient, p) + dot(p, product) / 2;
    };
    return region_.move(at, landscape, {std::ref(propose), std::ref(predict)});
  }

  void state(Archive& archive) {
    archive.match("method", "NewtonCG");
    archive("steepest", steepest_);
    region_.state(archive);
  }

 private:
  double solve_freely(const Iterate& at, std::span<double> p) {
    std::ranges::fill(p, 0);
    return solver_.solve(at.gradient, {}, p);
  }

  double solve_within_walls(const Iterate& at, std::span<double> p) {
    const auto times = [&](View v, std::span<double> product) { finite_product(at, v, product); };
    const auto solve = [&](View from, View gradient, const std::vector<bool>& fixed,
                           std::span<double> move) {
      std::ranges::copy(from, move.begin());
      solver_.solve(gradient, fixed, move);
      add_scaled(move, -1, from, move);
    };
    return detail::descend_over_faces(at, {times, solve}, p);
  }

  detail::TrustRegion region_;
  double steepest_ = 0;
  ConjugateSolver solver_;
};

}  // namespace

NewtonCG::operator Method() const {
  detail::require_positive("NewtonCG: radius", radius.value_or(1));
  return {Steihaug(radius)};
}

}  // namespace switchback
