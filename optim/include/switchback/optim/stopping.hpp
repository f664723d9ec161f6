// When to stop, besides at a minimum or at the end of the budget.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <switchback/optim/iterate.hpp>
#include <switchback/optim/status.hpp>
#include <switchback/optim/step.hpp>
#include <vector>

namespace switchback {

/// `check(at)` returns a Stop to end the run. It is asked at the start and after each step; in a
/// mini-batch run, after each epoch, with that epoch's loss as the value.
template <class R>
concept StoppingRule = requires(R& rule, const Iterate& at) {
  { rule.check(at) } -> std::convertible_to<std::optional<Stop>>;
};

/// Stops when the gradient's Euclidean norm is at most `norm`.
struct SmallGradient {
  double norm = 1e-6;

  [[nodiscard]] std::optional<Stop> check(const Iterate& at) const;
  void validate() const;
};

/// Stops when a step's Euclidean length is at most `length`.
struct SmallStep {
  double length = 1e-6;

  [[nodiscard]] std::optional<Stop> check(const Iterate& at) const;
  void validate() const;
};

/// Stops when the value changes by at most `decrease`.
struct SmallDecrease {
  double decrease = 1e-9;

  [[nodiscard]] std::optional<Stop> check(const Iterate& at) const;
  void validate() const;
};

/// Holds any number of StoppingRules: `SmallStep{1e-4}` or `{SmallStep{1e-4}, MyRule{}}`.
class Stopping {
 public:
  Stopping() = default;

  template <class... Rules>
  requires((!std::same_as<Rules, Stopping> && StoppingRule<Rules>)&&...) Stopping(Rules... rules)
      : rules_{[rules](const Iterate& at) mutable { return rules.check(at); }...} {
    (detail::validate(rules), ...);
  }

  /// The decision of the first rule that wants to stop.
  std::optional<Stop> check(const Iterate& at);

 private:
  std::vector<std::function<std::optional<Stop>(const Iterate&)>> rules_;
};

}  // namespace switchback
