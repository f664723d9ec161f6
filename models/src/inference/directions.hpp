// The ways in which a point can move within its constraints.
#pragma once

#include <functional>
#include <switchback/optim/options.hpp>
#include <vector>

namespace switchback::inference {

/// Straight lines through a point, on the natural scale. Every constraint is linear or open, so
/// these reach all that is allowed nearby.
class Directions {
 public:
  /// `start` gives the scale of a distance to a bound.
  Directions(const Params& point, const Params& start, const Bounds& bounds);

  [[nodiscard]] std::size_t size() const { return lines_.size(); }
  [[nodiscard]] const Params& point() const { return point_; }

  /// A column for each direction, and a row for each element.
  [[nodiscard]] Tensor matrix() const;

  /// The point, moved by so much along each direction.
  [[nodiscard]] Params moved(const Tensor& amounts) const;

  /// Drops the directions that end at a bound within a speck of a standard error, as the
  /// `curvatures` along them give it. Returns for each element whether it is held so.
  std::vector<bool> hold_at_bounds(const Tensor& curvatures);

  /// Whether a move by these `amounts` stays well inside the constraints.
  [[nodiscard]] bool allows(const Tensor& amounts) const;

 private:
  struct Line {
    std::size_t element;
    std::size_t partner;  ///< moves with it, by `partner_share`
    double partner_share;
    double room;  ///< to the nearest bound
    double room_at_start;
  };

  void add_block(const Params::Block& block, Constraint constraint, std::size_t first);
  void add_simplex(std::size_t first, std::size_t length);
  void add_ordered(std::size_t first, std::size_t length);
  void add_symmetric(std::size_t first, std::size_t side);

  Params point_;
  std::vector<double> x_;
  std::vector<double> start_;
  std::vector<double> lower_;
  std::vector<double> upper_;
  std::vector<Line> lines_;
};

}  // namespace switchback::inference
