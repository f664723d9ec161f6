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

#include "kernels/vectorized.hpp"
#include "require.hpp"
#include "vectors.hpp"

namespace switchback {

namespace {

using detail::for_each_element;
using detail::reduce_elements;
using detail::Vector;
using detail::View;

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// A piece of each vector, short enough that all the pieces stay in cache.
struct Tile {
  std::size_t first;
  std::size_t size;

  template <class V>
  [[nodiscard]] auto* of(V& vector) const {
    return vector.data() + first;
  }
};

template <class Visit>
void for_each_tile(std::size_t size, const Visit& visit) {
  constexpr std::size_t tile = 2048;
  for (std::size_t first = 0; first < size; first += tile) {
    visit(Tile{first, std::min(tile, size - first)});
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

/// Calls `visit` with the pairs a few at a time, in spans of a fixed size. Memory serves several
/// streams at once much faster than one after another.
template <class Visit>
void for_each_group(std::span<Pair> pairs, const Visit& visit) {
  for (; pairs.size() >= 5; pairs = pairs.subspan(5)) {
    visit(pairs.first<5>());
  }
  for (; !pairs.empty(); pairs = pairs.subspan(1)) {
    visit(pairs.first<1>());
  }
}

template <std::size_t Count>
std::array<const double*, Count> pieces(std::span<Pair, Count> group, Vector Pair::* member,
                                        Tile tile) {
  std::array<const double*, Count> starts{};
  std::ranges::transform(group, starts.begin(),
                         [&](const Pair& pair) { return tile.of(pair.*member); });
  return starts;
}

/// Takes each pair's weight times its s or y from r.
void subtract_weighted(std::span<Pair> pairs, Vector Pair::* member, Tile tile, double* r) {
  for_each_group(pairs, [&]<std::size_t Count>(std::span<Pair, Count> group) {
    std::array<double, Count> weights{};
    std::ranges::transform(group, weights.begin(), &Pair::weight);
    for_each_element(tile.size, [=, v = pieces(group, member, tile)](std::size_t i) {
      double left = r[i];
#pragma GCC unroll 8
      for (std::size_t k = 0; k < Count; ++k) {
        left -= weights[k] * v[k][i];
      }
      r[i] = left;
    });
  });
}

/// Adds to `total(pair)` the product of each pair's s or y with `other`.
template <class Total>
void add_products(std::span<Pair> pairs, Vector Pair::* member, Tile tile, const double* other,
                  Total total) {
  for_each_group(pairs, [&]<std::size_t Count>(std::span<Pair, Count> group) {
    const auto add = [=, v = pieces(group, member, tile)](std::size_t i, std::size_t lane,
                                                          auto& sums) {
#pragma GCC unroll 8
      for (std::size_t k = 0; k < Count; ++k) {
        sums[k][lane] += v[k][i] * other[i];
      }
    };
    const auto sums = reduce_elements<Count>(tile.size, add);
    for (std::size_t k = 0; k < Count; ++k) {
      std::invoke(total, group[k]) += sums[k].sum();
    }
  });
}

/// Inner products of the last step, where B is the inverse of D.
struct Products {
  double s_dot_y;
  double y_d_y;
  double s_b_s;
};

class QuasiNewton {
 public:
  static constexpr bool unit_step = true;

  explicit QuasiNewton(std::size_t memory) : memory_(memory) {}

  void direction(const Iterate& at, std::span<double> p) {
    if (pairs_.empty()) {
      unit_ = detail::normalizer(detail::largest(at.gradient));
    }
    const std::optional<Products> learned = at.previous_x.empty() ? std::nullopt : learn(at);
    if (pairs_.empty()) {
      detail::scale(unit_, at.gradient, p);
      const double length = detail::norm(p);
      detail::scale(length > 0 ? -1 / length : 0, p, p);
      return;
    }
    first_loop(at.gradient, learned);
    apply_diagonal(at.gradient, p);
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
  std::optional<Products> learn(const Iterate& at) {
    diagonal_.resize(at.x.size(), 1);
    Products products = take_differences(at);
    if (products.s_dot_y <= 0 || !std::isnormal(products.s_dot_y)) {
      return std::nullopt;
    }
    if (pairs_.empty()) {
      guess_diagonal(at.x, spare_.y);
      products = take_differences(at);
    }
    if (pairs_.size() < memory_) {
      pairs_.emplace_back();
    } else {
      forget_oldest();
    }
    std::swap(pairs_.back(), spare_);
    pairs_.back().s_dot_y.reserve(std::min<std::size_t>(memory_, 100));
    pairs_.back().s_dot_y.assign(pairs_.size(), 0);
    return products;
  }

  Products take_differences(const Iterate& at) {
    detail::prepare(spare_.s, at.x.size());
    detail::prepare(spare_.y, at.x.size());
    const auto take = [at, unit = unit_, s = spare_.s.data(), y = spare_.y.data(),
                       d = diagonal_.data()](std::size_t i, std::size_t lane, auto& sums) {
      const double step = at.x[i] - at.previous_x[i];
      const double change = unit * (at.gradient[i] - at.previous_gradient[i]);
      sums[0][lane] += step * change;
      sums[1][lane] += change * d[i] * change;
      sums[2][lane] += step / d[i] * step;
      s[i] = step;
      y[i] = change;
    };
    const auto [s_dot_y, y_d_y, s_b_s] = reduce_elements<3>(at.x.size(), take);
    return {s_dot_y.sum(), y_d_y.sum(), s_b_s.sum()};
  }

  /// Leaves its storage at the back.
  void forget_oldest() {
    for (Pair& pair : pairs_) {
      pair.s_dot_y.erase(pair.s_dot_y.begin());
    }
    std::ranges::rotate(pairs_, pairs_.begin() + 1);
  }

  /// An element far larger than those whose gradient the first step changed is probably in other
  /// units. D starts large there, since steps that are lost in its rounding would teach nothing.
  void guess_diagonal(View x, View y) {
    std::ranges::transform(x, y, diagonal_.begin(), std::multiplies());
    const double large = 10 * detail::norm(diagonal_) / detail::norm(y);
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double unit = large > 0 ? std::clamp(std::abs(x[i]) / large, 1.0, 1e50) : 1;
      diagonal_[i] = unit * unit;
    }
  }

  /// After Gilbert and Lemaréchal (Mathematical Programming 45, 1989). B is scaled so that s'Bs =
  /// y'Dy, and becomes the diagonal of its BFGS update B - B s s'B / s'Bs + y y' / s.y. Returns the
  /// tile's part of the new y'Dy.
  double update_diagonal(Tile tile, const Products& last) {
    const double balance = std::sqrt(last.y_d_y) / std::sqrt(last.s_b_s);
    const double per_s_b_s = 1 / last.s_b_s;
    const double per_s_dot_y = 1 / last.s_dot_y;
    const double* s = tile.of(pairs_.back().s);
    const double* y = tile.of(pairs_.back().y);
    return detail::sum_elements(tile.size, [=, d = tile.of(diagonal_)](std::size_t i) {
      const double b = 1 / d[i];
      const double kept = std::abs(1 - b * s[i] * s[i] * per_s_b_s) + epsilon;  // never 0
      d[i] = 1 / (balance * b * kept + y[i] * per_s_dot_y * y[i]);
      return y[i] * d[i] * y[i];
    });
  }

  /// From the newest pair to the oldest: alpha = s.q / s.y, where q = g - sum of alpha y so far.
  void first_loop(View gradient, const std::optional<Products>& learned) {
    for (Pair& pair : pairs_) {
      pair.s_dot_g = 0;
    }
    const bool updates = learned && std::isnormal(learned->y_d_y) && std::isnormal(learned->s_b_s);
    const auto with_newest = [&](const Pair& pair) -> double& {
      return pairs_.back().s_dot_y[static_cast<std::size_t>(&pair - pairs_.data())];
    };
    double y_d_y = 0;
    for_each_tile(gradient.size(), [&](Tile tile) {
      add_products(pairs_, &Pair::s, tile, scaled(gradient, tile), &Pair::s_dot_g);
      if (learned) {
        add_products(pairs_, &Pair::s, tile, tile.of(pairs_.back().y), with_newest);
        y_d_y += updates ? update_diagonal(tile, *learned) : 0;
      }
    });
    if (learned) {
      gamma_ = learned->s_dot_y / (updates ? y_d_y : learned->y_d_y);
    }
    for (std::size_t i = pairs_.size(); i-- > 0;) {
      double s_dot_q = pairs_[i].s_dot_g;
      for (std::size_t j = i + 1; j < pairs_.size(); ++j) {
        s_dot_q -= pairs_[j].weight * pairs_[j].s_dot_y[i];
      }
      pairs_[i].weight = s_dot_q / pairs_[i].s_dot_y[i];
    }
  }

  /// A tile of the gradient times the unit, valid until the next call.
  double* scaled(View gradient, Tile tile) {
    piece_.resize(std::max(piece_.size(), tile.size));
    detail::scale(unit_, gradient.subspan(tile.first, tile.size),
                  std::span(piece_).first(tile.size));
    return piece_.data();
  }

  /// Writes p = -r, where r = gamma D q, and takes each y.r while that piece of y is in cache.
  void apply_diagonal(View gradient, std::span<double> p) {
    for (Pair& pair : pairs_) {
      pair.y_dot_r = 0;
    }
    for_each_tile(p.size(), [&](Tile tile) {
      double* r = scaled(gradient, tile);
      subtract_weighted(pairs_, &Pair::y, tile, r);
      for_each_element(
          tile.size, [r, gamma = gamma_, d = tile.of(diagonal_), out = tile.of(p)](std::size_t i) {
            r[i] *= gamma * d[i];
            out[i] = -r[i];
          });
      add_products(pairs_, &Pair::y, tile, r, &Pair::y_dot_r);
    });
  }

  /// From the oldest pair to the newest: r <- r + (alpha - y.r / s.y) s. Turns -r into -H g.
  void second_loop(std::span<double> p) {
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      Pair& pair = pairs_[i];
      for (std::size_t j = 0; j < i; ++j) {
        pair.y_dot_r += pairs_[j].weight * pair.s_dot_y[j];
      }
      pair.weight -= pair.y_dot_r / pair.s_dot_y[i];
    }
    for_each_tile(p.size(),
                  [&](Tile tile) { subtract_weighted(pairs_, &Pair::s, tile, tile.of(p)); });
  }

  std::size_t memory_;
  double unit_ = 1;          ///< gradients are scaled by this, so that y.y stays in range for any f
  std::vector<Pair> pairs_;  ///< oldest first
  Pair spare_;
  Vector diagonal_;
  double gamma_ = 1;  ///< s.y / y'Dy of the newest pair
  Vector piece_;
};

}  // namespace

LBFGS::operator Method() const {
  detail::require(memory > 0, "LBFGS: memory", static_cast<double>(memory), "at least 1");
  return {QuasiNewton(memory), step};
}

}  // namespace switchback
