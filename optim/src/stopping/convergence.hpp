#pragma once

#include <optional>
#include <switchback/optim/iterate.hpp>
#include <switchback/optim/status.hpp>

#include "objective/objective.hpp"
#include "stopping/survey.hpp"
#include "stopping/trail.hpp"

namespace switchback::detail {

/// The only source of `converged`. It chooses how near a minimum must be, and when a survey is
/// worth its evaluations.
class Convergence {
 public:
  Convergence(Objective& objective, View start, double tolerance);

  void begin(const Sample& start);

  /// Once after each step.
  void measure(const Sample& here, const Iterate& at);
  /// After that. `idle` counts the steps since the value or the gradient last set a record.
  /// A budget can end a survey, and a resumed run then asks again: so members change after one.
  std::optional<Stop> check(const Sample& here, const Iterate& at, std::size_t idle);

  /// When the run can go no further: `converged` if only rounding stands in the way.
  Stop at_dead_end(const Sample& here, std::size_t iteration);

  void state(Archive archive);

 private:
  /// The lengths that a distance is held against.
  struct Scales {
    double size = 0;    ///< of x's largest element
    double travel = 0;  ///< of the element that is furthest from its start
  };

  [[nodiscard]] double radius(std::size_t i, double x, double slack) const;
  void set_scales(const Sample& here, double size, double travel);
  [[nodiscard]] double radii_to_go(const Sample& here) const;
  [[nodiscard]] bool stayed_in_box(const Iterate& at) const;
  std::optional<Stop> confirm(const Sample& here, std::size_t iteration, double to_go);
  Survey look(const Sample& here, double slack, std::size_t iteration);
  [[nodiscard]] Stop converged(std::string_view remark) const;

  Objective& objective_;
  Vector start_;
  double start_size_;
  double start_value_ = 0;
  double tolerance_;
  Scales scales_;
  Vector ranges_;  ///< how far each element has been from its start, or a guess at its units
  Vector curvatures_ = Vector(10);  ///< along the latest steps
  Trail trail_;
  double slack_ = 1;   ///< a factor on the tolerance
  double demand_ = 1;  ///< survey once `radii_to_go` is below this
  std::size_t next_idle_survey_ = 0;
  double surveyed_radius_ = 0;
};

}  // namespace switchback::detail
