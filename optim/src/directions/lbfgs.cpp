// L-BFGS. Each step s and its change of gradient y update an estimate H of the inverse Hessian,
//
//     H <- (I - s y' / s.y) H (I - y s' / s.y) + s s' / s.y,   from H = (s.y / y'Dy) D,
//
// and the direction is -H g. The diagonal D learns each element's scale from all the steps so far.
// The usual two loops run here on inner products, so each stored s is read twice and each y once.
#include <algorithm>
#include <cmath>
#include <limits>
#include <switchback/optim/methods.hpp>

#include "require.hpp"
#include "vectors.hpp"

namespace switchback {

namespace {

using detail::add_scaled;
using detail::dot;
using detail::Vector;
using detail::View;

constexpr double epsilon = std::numeric_limits<double>::epsilon();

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
  double s_dot_g = 0;
  double y_dot_r = 0;
  double weight = 0;  ///< alpha after the first loop, alpha - beta after the second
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
    first_loop(p, learned);
    apply_diagonal(p);
    second_loop(p);
  }

  void state(Archive& archive) {
    archive.match("method", "LBFGS");
    archive.match("memory", static_cast<double>(memory_));
    archive("unit", unit_);
    archive("gamma", gamma_);
    archive.per_element("diagonal", diagonal_);
    std::size_t count = pairs_.size();
    archive("pairs", count);
    archive.require(count <= memory_ && (count == 0 || !diagonal_.empty()), "pairs");
    pairs_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      Archive pair = archive.section(std::to_string(i));
      pair.per_element("s", pairs_[i].s);
      pair.per_element("y", pairs_[i].y);
      pair("s_dot_y", pairs_[i].s_dot_y);
      pair.require(
          !pairs_[i].s.empty() && !pairs_[i].y.empty() && pairs_[i].s_dot_y.size() == i + 1, "s");
    }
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
    if (pairs_.empty()) {
      guess_diagonal(at.x, spare_.y);
    }
    update_diagonal(spare_.s, spare_.y, curvature);
    if (pairs_.size() < memory_) {
      pairs_.emplace_back();
    } else {
      forget_oldest();
    }
    std::swap(pairs_.back(), spare_);
    pairs_.back().s_dot_y.assign(pairs_.size(), 0);
    return true;
  }

  /// Leaves its storage at the back.
  void forget_oldest() {
    for (Pair& pair : pairs_) {
      pair.s_dot_y.erase(pair.s_dot_y.begin());
    }
    std::rotate(pairs_.begin(), pairs_.begin() + 1, pairs_.end());
  }

  /// An element far larger than those whose gradient the first step changed is probably in other
  /// units. D starts large there, since steps that are lost in its rounding would teach nothing.
  void guess_diagonal(View x, View y) {
    diagonal_.resize(x.size());
    std::ranges::transform(x, y, diagonal_.begin(), std::multiplies());
    const double large = 10 * detail::norm(diagonal_) / detail::norm(y);
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double unit = large > 0 ? std::clamp(std::abs(x[i]) / large, 1.0, 1e50) : 1;
      diagonal_[i] = unit * unit;
    }
  }

  /// After Gilbert and Lemaréchal (Mathematical Programming 45, 1989). D's inverse B is scaled so
  /// that s'Bs = y'Dy, and becomes the diagonal of its BFGS update B - B s s'B / s'Bs + y y' / s.y.
  void update_diagonal(View s, View y, double s_dot_y) {
    double* d = diagonal_.data();
    double y_d_y = 0;
    double s_b_s = 0;
#pragma omp simd reduction(+ : y_d_y, s_b_s)
    for (std::size_t i = 0; i < s.size(); ++i) {
      y_d_y += y[i] * d[i] * y[i];
      s_b_s += s[i] / d[i] * s[i];
    }
    if (std::isnormal(y_d_y) && std::isnormal(s_b_s)) {
      const double balance = std::sqrt(y_d_y) / std::sqrt(s_b_s);
      const double per_s_b_s = 1 / s_b_s;
      const double per_s_dot_y = 1 / s_dot_y;
      y_d_y = 0;
#pragma omp simd reduction(+ : y_d_y)
      for (std::size_t i = 0; i < s.size(); ++i) {
        const double b = 1 / d[i];
        const double kept = std::abs(1 - b * s[i] * s[i] * per_s_b_s) + epsilon;  // never 0
        d[i] = 1 / (balance * b * kept + y[i] * per_s_dot_y * y[i]);
        y_d_y += y[i] * d[i] * y[i];
      }
    }
    gamma_ = s_dot_y / y_d_y;
  }

  /// From the newest pair to the oldest: alpha = s.q / s.y, where q = g - sum of alpha y so far.
  void first_loop(View g, bool with_newest) {
    for (Pair& pair : pairs_) {
      pair.s_dot_g = 0;
    }
    Pair& newest = pairs_.back();
    for_each_tile(g.size(), [&](auto part) {
      for (std::size_t i = 0; i < pairs_.size(); ++i) {
        pairs_[i].s_dot_g += dot(part(pairs_[i].s), part(g));
        if (with_newest) {
          newest.s_dot_y[i] += dot(part(pairs_[i].s), part(newest.y));
        }
      }
    });
    for (std::size_t i = pairs_.size(); i-- > 0;) {
      double s_dot_q = pairs_[i].s_dot_g;
      for (std::size_t j = i + 1; j < pairs_.size(); ++j) {
        s_dot_q -= pairs_[j].weight * pairs_[j].s_dot_y[i];
      }
      pairs_[i].weight = s_dot_q / pairs_[i].s_dot_y[i];
    }
  }

  /// Turns g into r = gamma D q, and takes each y.r while that piece of y is in cache.
  void apply_diagonal(std::span<double> p) {
    for (Pair& pair : pairs_) {
      pair.y_dot_r = 0;
    }
    for_each_tile(p.size(), [&](auto part) {
      const std::span<double> r = part(p);
      for (const Pair& pair : pairs_) {
        add_scaled(r, -pair.weight, part(pair.y), r);
      }
      std::ranges::transform(r, part(diagonal_), r.begin(),
                             [gamma = gamma_](double q, double d) { return gamma * d * q; });
      for (Pair& pair : pairs_) {
        pair.y_dot_r += dot(part(pair.y), r);
      }
    });
  }

  /// From the oldest pair to the newest: r <- r + (alpha - y.r / s.y) s. Turns r into -H g.
  void second_loop(std::span<double> p) {
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      Pair& pair = pairs_[i];
      for (std::size_t j = 0; j < i; ++j) {
        pair.y_dot_r += pairs_[j].weight * pair.s_dot_y[j];
      }
      pair.weight -= pair.y_dot_r / pair.s_dot_y[i];
    }
    for_each_tile(p.size(), [&](auto part) {
      const std::span<double> r = part(p);
      detail::scale(-1, r, r);
      for (const Pair& pair : pairs_) {
        add_scaled(r, -pair.weight, part(pair.s), r);
      }
    });
  }

  std::size_t memory_;
  double unit_ = 1;          ///< gradients are scaled by this, so that y.y stays in range for any f
  std::vector<Pair> pairs_;  ///< oldest first
  Pair spare_;
  Vector diagonal_;
  double gamma_ = 1;  ///< s.y / y'Dy of the newest pair
};

}  // namespace

LBFGS::operator Method() const {
  detail::require(memory > 0, "LBFGS: memory", static_cast<double>(memory), "at least 1");
  return {QuasiNewton(memory), step};
}

}  // namespace switchback
