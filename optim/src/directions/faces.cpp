#include "directions/faces.hpp"

#include <algorithm>
#include <switchback/optim/landscape.hpp>

namespace switchback::detail {

namespace {

constexpr int most_faces = 20;
constexpr int most_halvings = 10;

class FaceSearch {
 public:
  FaceSearch(const Iterate& at, const Quadratic& model, std::span<double> p)
      : at_(at),
        model_(model),
        p_(p),
        gradient_(at.gradient.begin(), at.gradient.end()),
        move_(p.size()),
        point_(p.size()),
        next_(p.size()),
        product_(p.size()) {
    std::ranges::fill(p, 0);
    for (std::size_t i = 0; i < p.size(); ++i) {
      fixed_.push_back(at.walls->is_held(i));
    }
  }

  double run() {
    for (int face = 0; face < most_faces; ++face) {
      model_.solve(p_, gradient_, fixed_, move_);
      const double to_wall = share_to_first_wall();
      follow(to_wall);
      if (to_wall == 1) {
        break;
      }
    }
    return change_;
  }

 private:
  /// Leaves in `next_` the step that this share of the move leads to, within the walls. An element
  /// that no wall stops keeps all its digits.
  void try_share(double share) {
    add_scaled(p_, share, move_, next_);
    add_scaled(at_.x, 1, next_, point_);
    at_.walls->confine(point_);
    for (std::size_t i = 0; i < next_.size(); ++i) {
      next_[i] = point_[i] == at_.x[i] + next_[i] ? next_[i] : point_[i] - at_.x[i];
    }
  }

  [[nodiscard]] bool is_stopped(std::size_t i, double share) const {
    return next_[i] != p_[i] + share * move_[i];
  }

  double share_to_first_wall() {
    try_share(1);
    double share = 1;
    for (std::size_t i = 0; i < move_.size(); ++i) {
      if (move_[i] != 0 && is_stopped(i, 1)) {
        // A little past it, so that the element is stopped there.
        share = std::min(share, std::max(1.000001 * (next_[i] - p_[i]) / move_[i], 1e-12));
      }
    }
    return share;
  }

  /// Takes the longest share that lowers the model. The way to the first wall always does.
  void follow(double to_wall) {
    double share = 1;
    double change = model_change(share);
    for (int halving = 1; !(change < change_) && share > to_wall; ++halving) {
      share = halving < most_halvings ? std::max(share / 2, to_wall) : to_wall;
      change = model_change(share);
    }
    change_ = change;
    for (std::size_t i = 0; i < next_.size(); ++i) {
      fixed_[i] = fixed_[i] || is_stopped(i, share);
      gradient_[i] = fixed_[i] ? 0 : at_.gradient[i] + product_[i];
    }
    std::ranges::copy(next_, p_.begin());
  }

  double model_change(double share) {
    try_share(share);
    model_.times(next_, product_);
    return dot(at_.gradient, next_) + dot(next_, product_) / 2;
  }

  const Iterate& at_;
  const Quadratic& model_;
  std::span<double> p_;
  double change_ = 0;
  Vector gradient_;  ///< of the model at p
  std::vector<bool> fixed_;
  Vector move_;
  Vector point_;
  Vector next_;
  Vector product_;
};

}  // namespace

double descend_over_faces(const Iterate& at, const Quadratic& model, std::span<double> p) {
  return FaceSearch(at, model, p).run();
}

}  // namespace switchback::detail
