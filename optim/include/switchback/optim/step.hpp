// The second part of a method: how far to go.
#pragma once

#include <concepts>
#include <cstddef>
#include <limits>
#include <optional>
#include <switchback/optim/archive.hpp>
#include <switchback/optim/boxed.hpp>
#include <switchback/optim/schedules.hpp>
#include <utility>

namespace switchback {

/// The objective at one step along a line, h(step) = f(x + step p). Bounds bend the line.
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

  /// h(0)
  [[nodiscard]] virtual double value() const = 0;
  /// h'(0) = g.p, which is negative.
  [[nodiscard]] virtual double slope() const = 0;
  /// A good step to try first.
  [[nodiscard]] virtual double guess() const = 0;
  /// Whether the direction has the right length, as Newton's has, so that the guess is that step.
  [[nodiscard]] virtual bool has_unit_step() const = 0;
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

/// Holds any step rule: a constant, a Schedule or a LineSearch.
class Step {
 public:
  Step(double constant);
  Step(Scheduled schedule);

  template <Schedule S>
  Step(S schedule) : Step(Scheduled(std::move(schedule))) {}

  template <class S>
    requires(!std::same_as<S, Step> && LineSearch<S>)
  Step(S rule);

  // Compiled in the library, to spare each program's compiler.
  Step(const Step& other);
  Step(Step&& other) noexcept;
  Step& operator=(const Step& other);
  Step& operator=(Step&& other) noexcept;
  ~Step();

  [[nodiscard]] bool searches() const { return search_.has_value(); }
  std::optional<double> search(Line& line) { return search_.value()->search(line); }
  /// Throws if the schedule gives a step that is negative or not finite.
  [[nodiscard]] double scheduled(std::size_t t) const;
  void state(Archive& archive);

 private:
  class Interface {
   public:
    virtual ~Interface() = default;
    virtual std::optional<double> search(Line& line) = 0;
    virtual void state(Archive& archive) = 0;
  };

  template <class S>
  class Holder final : public Interface {
   public:
    explicit Holder(S rule) : rule_(std::move(rule)) {}

    std::optional<double> search(Line& line) override { return rule_.search(line); }
    void state(Archive& archive) override {
      detail::keep_state(rule_, LineSearch<const S>, "line search", archive);
    }

   private:
    S rule_;
  };

  Scheduled schedule_ = 0.0;
  std::optional<detail::Boxed<Interface>> search_;
};

template <class S>
  requires(!std::same_as<S, Step> && LineSearch<S>)
Step::Step(S rule) {
  detail::validate(rule);
  search_.emplace(Holder<S>(std::move(rule)));
}

}  // namespace switchback
