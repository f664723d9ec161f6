#pragma once

#include <optional>
#include <switchback/optim/landscape.hpp>

#include "objective/objective.hpp"

namespace switchback::detail {

/// The points that one run tries, and what they teach: how much rounding there is in the value, and
/// whether it falls without bound.
class Trials final : public Landscape {
 public:
  /// Each attempt starts at `origin`, and leaves the last point that it tried in `trial`.
  Trials(Objective& objective, const Sample& origin, Sample& trial)
      : objective_(objective), origin_(origin), trial_(trial) {}

  [[nodiscard]] const Objective& objective() const { return objective_; }
  [[nodiscard]] const Sample& origin() const { return origin_; }
  [[nodiscard]] const Sample& trial() const { return trial_; }

  void begin_attempt();
  /// Where to write the next point to try.
  std::span<double> next_point() { return trial_.x; }
  /// Evaluates that point, and tells whether it is finite.
  bool evaluate();
  /// The change of value from the origin to the trial. It is the `estimate` from the slopes
  /// wherever that agrees with the values to within their noise.
  double reconcile(double estimate, bool is_still_falling);
  /// The same, with an estimate that suits any path.
  double change();
  /// Whether this attempt has tried a point, and the last one was finite.
  [[nodiscard]] bool has_finite_trial() const { return has_tried_ && trial_.finite(); }
  /// Takes the trial as the next origin.
  void accept() { unbounded_ = met_unbounded_; }

  /// If the last attempt met values that contradict the slopes, takes them for noise. Returns the
  /// noise that was known before.
  std::optional<double> adopt_suspected_noise();
  void set_noise(double noise) { noise_ = noise; }
  /// Whether x overflowed, or the value fell to -inf, since the last step that met neither.
  [[nodiscard]] bool unbounded() const { return unbounded_ || met_unbounded_; }

  void state(Archive archive);

  double visit(View x) override;
  [[nodiscard]] View origin_gradient() const override { return origin_.gradient; }
  [[nodiscard]] View visited_gradient() const override { return trial_.gradient; }
  [[nodiscard]] bool is_distinct(View x) const override;
  [[nodiscard]] bool is_held(std::size_t element) const override;
  void confine(std::span<double> x) const override;
  void shrink(double step, std::span<double> x) const override;

 private:
  Objective& objective_;
  const Sample& origin_;
  Sample& trial_;

  double start_value_ = std::numeric_limits<double>::quiet_NaN();
  double noise_ = 0;            ///< in the value, as learned from attempts that failed
  double suspected_noise_ = 0;  ///< from this attempt
  bool has_tried_ = false;      ///< in this attempt
  bool met_unbounded_ = false;  ///< in this attempt
  bool unbounded_ = false;
};

}  // namespace switchback::detail
