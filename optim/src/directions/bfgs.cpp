// BFGS. Each step s and its change of gradient y update an estimate H of the inverse Hessian,
//
//     H <- (I - s y' / s.y) H (I - y s' / s.y) + s s' / s.y,   from H = (s.y / y.y) I,
//
// and the direction is -H g.
#include <algorithm>
#include <cmath>
#include <switchback/optim/methods.hpp>

#include "kernels/vectorized.hpp"
#include "require.hpp"
#include "vectors.hpp"

namespace switchback {

namespace {

using detail::add_scaled;
using detail::dot;
using detail::scale;
using detail::Vector;
using detail::View;

class DenseQuasiNewton {
 public:
  static constexpr bool unit_step = true;

  void direction(const Iterate& at, std::span<double> p) {
    detail::require_dense_size("BFGS", p.size(), "Use LBFGS.");
    if (inverse_.empty()) {
      unit_ = detail::normalizer(detail::largest(at.gradient));
    }
    if (!at.previous_x.empty()) {
      learn(at);
    }
    scaled_.resize(p.size());
    scale(-unit_, at.gradient, scaled_);
    if (inverse_.empty()) {
      const double length = detail::norm(scaled_);
      scale(length > 0 ? 1 / length : 0, scaled_, p);
    } else {
      multiply(scaled_, p);
    }
  }

  void state(Archive& archive) {
    archive.match("method", "BFGS");
    archive("unit", unit_);
    archive("inverse", inverse_);
    const std::size_t size = archive.point_size();
    archive.require(inverse_.empty() || inverse_.size() == size * size, "inverse");
  }

 private:
  std::span<double> row(std::size_t i, std::size_t size) {
    return std::span(inverse_).subspan(i * size, size);
  }

  void multiply(View v, std::span<double> product) {
    for (std::size_t i = 0; i < v.size(); ++i) {
      product[i] = dot(row(i, v.size()), v);
    }
  }

  /// Skips a step that shows no positive curvature: H must stay positive definite.
  void learn(const Iterate& at) {
    const std::size_t size = at.x.size();
    s_.resize(size);
    y_.resize(size);
    add_scaled(at.x, -1, at.previous_x, s_);
    add_scaled(at.gradient, -1, at.previous_gradient, y_);
    scale(unit_, y_, y_);
    const double s_dot_y = dot(s_, y_);
    if (s_dot_y <= 0 || !std::isnormal(s_dot_y)) {
      return;
    }
    if (inverse_.empty()) {
      inverse_.resize(size * size);
      for (std::size_t i = 0; i < size; ++i) {
        row(i, size)[i] = s_dot_y / dot(y_, y_);
      }
    }
    update(s_dot_y);
  }

  /// The update is slow to enlarge an H that is too small, so that is scaled up first, as Al-Baali
  /// proposed.
  void update(double s_dot_y) {
    const std::size_t size = s_.size();
    h_y_.resize(size);
    multiply(y_, h_y_);
    const double y_h_y = dot(y_, h_y_);
    const double growth = y_h_y > 0 ? std::max(1.0, s_dot_y / y_h_y) : 1;
    // H <- growth H + s w' + w s'
    const double along_s = (1 + growth * y_h_y / s_dot_y) / s_dot_y / 2;
    Vector& w = h_y_;
    scale(-growth / s_dot_y, h_y_, w);
    add_scaled(w, along_s, s_, w);
    for (std::size_t i = 0; i < size; ++i) {
      double* h = row(i, size).data();
      const double s_i = s_[i];
      const double w_i = w[i];
      detail::for_each_element(size, [=, s = s_.data(), w = w.data()](std::size_t j) {
        h[j] = growth * h[j] + (s_i * w[j] + w_i * s[j]);
      });
    }
  }

  double unit_ = 1;  ///< gradients are scaled by this, so that y.y stays in range for any f
  Vector inverse_;

  Vector s_;
  Vector y_;
  Vector h_y_;
  Vector scaled_;
};

}  // namespace

BFGS::operator Method() const {
  return {DenseQuasiNewton{}, step};
}

}  // namespace switchback
