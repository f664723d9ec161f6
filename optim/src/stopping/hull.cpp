// Wolfe's algorithm for the nearest point of a polytope (Mathematical Programming 11, 1976).
#include "stopping/hull.hpp"

#include <algorithm>
#include <numeric>

namespace switchback::detail {

namespace {

/// Returns the coordinates of `vector`, after extending the orthonormal `basis` to span it.
Vector extend(std::vector<Vector>& basis, Vector vector) {
  const double length = norm(vector);
  Vector coordinates(basis.size());
  for (int pass = 0; pass < 2; ++pass) {  // Gram-Schmidt is accurate when done twice
    for (std::size_t k = 0; k < basis.size(); ++k) {
      const double along = dot(basis[k], vector);
      coordinates[k] += along;
      add_scaled(vector, -along, basis[k], vector);
    }
  }
  const double rest = norm(vector);
  if (rest > 1e-14 * length) {
    scale(1 / rest, vector, vector);
    basis.push_back(std::move(vector));
    coordinates.push_back(rest);
  }
  return coordinates;
}

}  // namespace

void Hull::add(Vector point) {
  points_.push_back(extend(basis_, std::move(point)));
  for (Vector& coordinates : points_) {
    coordinates.resize(basis_.size());
  }
  if (corners_.empty()) {
    corners_.push_back({0, 1});
  }
  improve();
}

void Hull::nearest(std::span<double> out) const {
  const Vector coordinates = combination();
  std::ranges::fill(out, 0);
  for (std::size_t k = 0; k < basis_.size(); ++k) {
    add_scaled(out, coordinates[k], basis_[k], out);
  }
}

Vector Hull::combination() const {
  Vector sum(basis_.size());
  for (const auto& [point, weight] : corners_) {
    add_scaled(sum, weight, points_[point], sum);
  }
  return sum;
}

/// Adds the point that reaches furthest towards the origin to the face, while that helps.
void Hull::improve() {
  for (std::size_t round = 0; round < 2 * points_.size(); ++round) {
    const Vector nearest = combination();
    const auto reach = [&](const Vector& point) { return dot(point, nearest); };
    const auto best = std::ranges::min_element(points_, {}, reach);
    const auto index = static_cast<std::size_t>(best - points_.begin());
    if (reach(*best) >= 0.999 * reach(nearest) ||
        std::ranges::count(corners_, index, &Corner::point) > 0) {
      return;
    }
    corners_.push_back({index, 0});
    settle();
  }
}

/// Moves the weights towards the nearest point of the corners' plane, dropping each corner whose
/// weight reaches 0 on the way.
void Hull::settle() {
  while (true) {
    const Vector target = affine_weights();
    double fraction = 1;
    std::size_t blocking = corners_.size();
    for (std::size_t k = 0; k < corners_.size(); ++k) {
      const double weight = corners_[k].weight;
      if (target[k] < 0 && weight / (weight - target[k]) <= fraction) {
        fraction = weight / (weight - target[k]);
        blocking = k;
      }
    }
    for (std::size_t k = 0; k < corners_.size(); ++k) {
      corners_[k].weight = (1 - fraction) * corners_[k].weight + fraction * target[k];
    }
    if (blocking == corners_.size()) {
      return;
    }
    corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(blocking));
  }
}

/// Weights that sum to 1 and minimize |sum of weight corner|: least squares on the edges from the
/// first corner, by QR.
Vector Hull::affine_weights() const {
  const Vector& first = points_[corners_.front().point];
  std::vector<Vector> q;
  std::vector<Vector> r;  // columns
  std::vector<std::size_t> independent;
  for (std::size_t k = 1; k < corners_.size(); ++k) {
    Vector edge(first.size());
    add_scaled(points_[corners_[k].point], -1, first, edge);
    Vector column = extend(q, std::move(edge));
    if (column.size() > r.size()) {
      r.push_back(std::move(column));
      independent.push_back(k);
    }
  }
  Vector weights(corners_.size());
  for (std::size_t i = q.size(); i-- > 0;) {
    double rest = -dot(q[i], first);
    for (std::size_t j = i + 1; j < q.size(); ++j) {
      rest -= r[j][i] * weights[independent[j]];
    }
    weights[independent[i]] = rest / r[i][i];
  }
  weights[0] = 1 - std::accumulate(weights.begin(), weights.end(), 0.0);
  return weights;
}

}  // namespace switchback::detail
