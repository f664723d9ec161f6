// The second part of a method: how far to go.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

namespace switchback {

/// The objective at one step along a line, h(step) = f(x + step p).
struct Trial {
  double step = 0;
  /// h(step) - h(0), taken from the slopes where the values' difference drowns in rounding.
  /// Infinite where the objective or its gradient is not finite or not defined.
  double change = 0;
  double slope = 0;  ///< h'(step)

  [[nodiscard]] bool finite() const { return change < std::numeric_limits<double>::infinity(); }
};

/// What a line search works on.
class Line {
 public:
  virtual ~Line() = default;

  /// h'(0) = g.p, which is negative.
  [[nodiscard]] virtual double slope() const = 0;
  /// A good step to try first.
  [[nodiscard]] virtual double guess() const = 0;
  /// Whether two steps still lead to different points after rounding.
  [[nodiscard]] virtual bool distinct(double step, double other) const = 0;
  /// Evaluates the objective.
  virtual Trial at(double step) = 0;
};

/// `search(line)` returns the step to take, or nothing if it found no way down.
template <class S>
concept LineSearch = requires(S& rule, Line& line) {
  { rule.search(line) } -> std::convertible_to<std::optional<double>>;
};

/// A function from t, the number of steps taken so far, to the next step.
template <class S>
concept Schedule = std::is_invocable_r_v<double, S&, std::size_t>;

namespace detail {

/// Any part of a run may have a `validate()`, which throws if an option is bad.
template <class Part>
void validate(const Part& part) {
  if constexpr (requires { part.validate(); }) {
    part.validate();
  }
}

}  // namespace detail

/// Holds any step rule: a constant, a Schedule or a LineSearch.
class Step {
 public:
  Step(double constant);

  template <Schedule S>
  Step(S schedule) : schedule_(schedule) {
    detail::validate(schedule);
  }

  template <class S>
  requires(!std::same_as<S, Step> && LineSearch<S>) Step(S rule)
      : search_([rule](Line& line) mutable { return rule.search(line); }) {
    detail::validate(rule);
  }

  [[nodiscard]] bool searches() const { return static_cast<bool>(search_); }
  std::optional<double> search(Line& line) { return search_(line); }
  /// Throws if the schedule gives a step that is negative or not finite.
  double scheduled(std::size_t t);

 private:
  std::function<double(std::size_t)> schedule_;
  std::function<std::optional<double>(Line&)> search_;
};

}  // namespace switchback
