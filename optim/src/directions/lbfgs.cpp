// L-BFGS. Each step s and its change of gradient y update an estimate H of the inverse Hessian,
//
//     H <- (I - s y' / s.y) H (I - y s' / s.y) + s s' / s.y,   from H = (s.y / y.y) I,
//
// and the direction is -H g. The usual two loops run here on inner products alone, so the stored
// vectors are read twice: once for the new products, and once to add up the direction.
#include <algorithm>
#include <array>
#include <cmath>
#include <switchback/optim/methods.hpp>

#include "require.hpp"
#include "vectors.hpp"

namespace switchback {

namespace {

using detail::add_scaled;
using detail::dot;
using detail::Vector;
using detail::View;

/// Calls `visit(part)` for each piece that stays in cache; `part(v)` is that piece of v.
template <class Visit>
void for_each_tile(std::size_t size, const Visit& visit) {
  constexpr std::size_t tile = 2048;
  for (std::size_t first = 0; first < size; first += tile) {
    const std::size_t count = std::min(tile, size - first);
    visit([=](auto& vector) { return std::span(vector).subspan(first, count); });
  }
}

struct Pair {
  Vector s;
  Vector y;
  Vector s_dot_y;  ///< the s of each older pair, and at last its own, times this y
  Vector y_dot_y;  ///< likewise
  double s_dot_g = 0;
  double y_dot_g = 0;
  double s_weight = 0;  ///< H g = gamma g + sum of (s_weight s + y_weight y)
  double y_weight = 0;
};

class QuasiNewton {
 public:
  static constexpr bool unit_step = true;

  explicit QuasiNewton(std::size_t memory) : memory_(memory) {}

  void direction(const Iterate& at, std::span<double> p) {
    if (pairs_.empty()) {
      unit_ = detail::normalizer(detail::largest(at.gradient));
    }
    const bool learned = !at.previous_x.empty() && learn(at);
    detail::scale(unit_, at.gradient, p);
    if (pairs_.empty()) {
      const double length = detail::norm(p);
      detail::scale(length > 0 ? -1 / length : 0, p, p);
      return;
    }
    take_products(p, learned);
    add_up(weigh(), p);
  }

 private:
  /// Stores the last step, unless it shows no positive curvature: H must stay positive definite.
  bool learn(const Iterate& at) {
    spare_.s.resize(at.x.size());
    spare_.y.resize(at.x.size());
    double curvature = 0;
    for_each_tile(at.x.size(), [&](auto part) {
      add_scaled(part(at.x), -1, part(at.previous_x), part(spare_.s));
      add_scaled(part(at.gradient), -1, part(at.previous_gradient), part(spare_.y));
      detail::scale(unit_, part(spare_.y), part(spare_.y));
      curvature += dot(part(spare_.s), part(spare_.y));
    });
    if (curvature <= 0 || !std::isnormal(curvature)) {
      return false;
    }
    if (pairs_.size() < memory_) {
      pairs_.emplace_back();
    } else {
      forget_oldest();
    }
    std::swap(pairs_.back(), spare_);
    pairs_.back().s_dot_y.assign(pairs_.size(), 0);
    pairs_.back().y_dot_y.assign(pairs_.size(), 0);
    return true;
  }

  /// Leaves its storage at the back.
  void forget_oldest() {
    for (Pair& pair : pairs_) {
      pair.s_dot_y.erase(pair.s_dot_y.begin());
      pair.y_dot_y.erase(pair.y_dot_y.begin());
    }
    std::rotate(pairs_.begin(), pairs_.begin() + 1, pairs_.end());
  }

  void take_products(View g, bool with_newest) {
    for (Pair& pair : pairs_) {
      pair.s_dot_g = 0;
      pair.y_dot_g = 0;
    }
    Pair& newest = pairs_.back();
    for_each_tile(g.size(), [&](auto part) {
      for (std::size_t i = 0; i < pairs_.size(); ++i) {
        Pair& pair = pairs_[i];
        const auto [s_g, s_y, y_g, y_y] =
            cross_products(part(pair.s), part(pair.y), part(g), part(newest.y));
        pair.s_dot_g += s_g;
        pair.y_dot_g += y_g;
        if (with_newest) {
          newest.s_dot_y[i] += s_y;
          newest.y_dot_y[i] += y_y;
        }
      }
    });
  }

  /// a.c, a.d, b.c and b.d
  static std::array<double, 4> cross_products(View a, View b, View c, View d) {
    double a_c = 0;
    double a_d = 0;
    double b_c = 0;
    double b_d = 0;
#pragma omp simd reduction(+ : a_c, a_d, b_c, b_d)
    for (std::size_t i = 0; i < a.size(); ++i) {
      a_c += a[i] * c[i];
      a_d += a[i] * d[i];
      b_c += b[i] * c[i];
      b_d += b[i] * d[i];
    }
    return {a_c, a_d, b_c, b_d};
  }

  /// The two loops. Sets the pairs' weights and returns gamma.
  double weigh() {
    const std::size_t count = pairs_.size();
    for (std::size_t i = count; i-- > 0;) {  // alpha = s.q / s.y;  q <- q - alpha y
      double s_dot_q = pairs_[i].s_dot_g;
      for (std::size_t j = i + 1; j < count; ++j) {
        s_dot_q -= pairs_[j].s_weight * pairs_[j].s_dot_y[i];
      }
      pairs_[i].s_weight = s_dot_q / pairs_[i].s_dot_y[i];
    }
    const double gamma = pairs_.back().s_dot_y.back() / pairs_.back().y_dot_y.back();
    for (Pair& pair : pairs_) {  // r = gamma q
      pair.y_weight = -gamma * pair.s_weight;
    }
    for (std::size_t i = 0; i < count; ++i) {  // r <- r + (alpha - y.r / s.y) s
      double y_dot_r = gamma * pairs_[i].y_dot_g;
      for (std::size_t j = 0; j < count; ++j) {
        y_dot_r += pairs_[j].y_weight * pairs_[std::max(i, j)].y_dot_y[std::min(i, j)];
      }
      for (std::size_t j = 0; j < i; ++j) {
        y_dot_r += pairs_[j].s_weight * pairs_[i].s_dot_y[j];
      }
      pairs_[i].s_weight -= y_dot_r / pairs_[i].s_dot_y[i];
    }
    return gamma;
  }

  /// Turns g into -H g.
  void add_up(double gamma, std::span<double> p) const {
    for_each_tile(p.size(), [&](auto part) {
      const std::span<double> sum = part(p);
      detail::scale(-gamma, sum, sum);
      for (const Pair& pair : pairs_) {
        const View s = part(pair.s);
        const View y = part(pair.y);
        const double s_weight = pair.s_weight;
        const double y_weight = pair.y_weight;
        for (std::size_t i = 0; i < sum.size(); ++i) {
          sum[i] -= s_weight * s[i] + y_weight * y[i];
        }
      }
    });
  }

  std::size_t memory_;
  double unit_ = 1;          ///< gradients are scaled by this, so that y.y stays in range for any f
  std::vector<Pair> pairs_;  ///< oldest first
  Pair spare_;
};

}  // namespace

LBFGS::operator Method() const {
  detail::require(memory > 0, "LBFGS: memory", static_cast<double>(memory), "at least 1");
  return {QuasiNewton(memory), step};
}

}  // namespace switchback
