// What tells the true slopes: differences of the function, or the tape.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <switchback/check/report.hpp>
#include <vector>

#include "check/layout.hpp"

namespace switchback::check {

/// Up to this many inputs, each is checked on its own.
inline constexpr std::size_t most_components = 2048;

/// Writes the slopes that are claimed at x.
using Claims = std::function<void(View x, std::span<double> slopes)>;
using Indices = std::span<const std::size_t>;

/// One claimed slope against the true one.
struct Observation {
  std::size_t index;
  SlopeCheck check;  ///< with no name yet
  double tolerance;  ///< how near a pattern of mistake must come to the measured slope
};

/// All that was found at one point.
struct Examination {
  Vector x{};
  Vector claimed{};
  std::vector<Observation> components{};
  std::vector<SlopeCheck> directions{};
  std::string coverage{};  ///< what errors the directions would have shown
  std::string obstacle{};  ///< why nothing could be judged, if so
  bool is_outside_domain = false;
};

class Witness {
 public:
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  virtual ~Witness() = default;

  [[nodiscard]] const Layout& inputs() const { return inputs_; }
  /// Slope k is with respect to input k modulo the number of inputs.
  [[nodiscard]] const Layout& slopes() const { return slopes_; }
  [[nodiscard]] std::size_t evaluations() const { return evaluations_; }
  [[nodiscard]] virtual Reference reference() const { return Reference::differences; }

  /// Judges the slopes that are claimed at x: all of them, or `only` these.
  Examination examine(Vector x, Indices only = {});
  /// The slopes that are claimed at x, or none if x is outside the domain.
  Vector glance_at(View x);

 protected:
  Witness(Layout inputs, Layout slopes, Claims claims);

  /// As `compute`, but counted, and NaN outside the domain.
  void evaluate(View x, std::span<double> outputs);
  double evaluate(View x);
  [[nodiscard]] Vector claims_at(View x) const;
  /// Whether the function still gives `values`. If not, that becomes the obstacle.
  bool confirm_steady(Examination& examination, View values);
  void count_evaluation() { ++evaluations_; }

 private:
  /// Writes the function's outputs at x.
  virtual void compute(View x, std::span<double> outputs) = 0;
  [[nodiscard]] virtual std::size_t outputs() const { return 1; }
  /// Fills in the findings of `examination`, where the outputs are the finite `values`.
  virtual void judge_slopes(Examination& examination, View values, Indices only) = 0;

  void confirm_steady_claims(Examination& examination) const;

  Layout inputs_;
  Layout slopes_;
  Claims claims_;
  std::size_t evaluations_ = 0;
  bool has_returned_ = false;
};

/// Runs `work`, and tells whether it stayed inside the function's domain. Once the function has
/// returned for some point, an invalid argument can only be a value outside the domain.
bool stays_in_domain(const std::function<void()>& work, bool has_returned_before = false);

}  // namespace switchback::check
