#pragma once

#include <cstdint>
#include <optional>
#include <switchback/optim/method.hpp>
#include <switchback/optim/options.hpp>

#include "objective/hessian.hpp"
#include "steps/objective_line.hpp"

namespace switchback::detail {

/// Holds where a run stands, and finds the next point with the method's direction and step rule.
class Walker {
 public:
  /// It refers to `problem` and `objective`.
  Walker(const Problem& problem, Objective& objective, const Method& method, Clipping clipping);
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;
  ~Walker() = default;

  [[nodiscard]] Sample& here() { return here_; }
  [[nodiscard]] const Sample& here() const { return here_; }
  [[nodiscard]] const Sample& before() const { return kept_previous_ ? previous_ : other_; }
  [[nodiscard]] std::size_t iteration() const { return iteration_; }
  [[nodiscard]] double last_step() const { return last_step_; }
  /// Whether steps are found by trying points, and not by a schedule.
  [[nodiscard]] bool searches() const;
  [[nodiscard]] bool is_unbounded() const { return trials_.unbounded(); }
  Iterate iterate();

  /// The next point by the schedule, for the caller to evaluate.
  Sample& propose();
  /// Looks for a lower point, and tells whether there is one.
  bool search();
  /// Moves to the point that was proposed or found.
  void advance();

  [[nodiscard]] double next_step() const { return next_step_; }
  void state(Archive& archive);

 private:
  /// How far a step has got. A budget, an exception or a NaN can end one halfway, and a resumed run
  /// must not teach the direction the same thing twice.
  enum class Stage : std::uint8_t { fresh, aimed, restarted };

  Iterate clipped(Iterate at);
  View previous_slopes();
  std::optional<double> search_as_directed();
  std::optional<double> let_direction_move();

  Objective& objective_;
  Method fresh_method_;
  Method method_;
  Clipping clipping_;

  Sample here_;
  Sample other_;  ///< the point before `here_`; during a step, the candidate for the next
  Sample previous_ =
      Sample(Vector());  ///< `other_`, kept for a Mover that may look at it between visits
  bool kept_previous_ = false;
  std::size_t iteration_ = 0;
  double last_step_ = 0;
  double next_step_ = 0;
  Stage stage_ = Stage::fresh;

  Hessian hessian_;
  Trials trials_;
  ObjectiveLine line_;
  Vector next_x_;
  Vector clipped_;
  Vector previous_clipped_;
  Vector previous_slopes_;
};

/// Whether a method finds its steps by trying points.
bool searches(const Method& method);

}  // namespace switchback::detail
