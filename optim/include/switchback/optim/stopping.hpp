// When to stop, besides at a minimum or at the end of the budget.
#pragma once

#include <concepts>
#include <optional>
#include <switchback/optim/iterate.hpp>
#include <switchback/optim/status.hpp>
#include <switchback/optim/step.hpp>
#include <vector>

namespace switchback {

/// `check(at)` returns a Stop to end the run. It is asked at the start and after each step; in a
/// mini-batch run, after each epoch, with that epoch's loss as the value. A run that resumes where
/// a rule ended it asks there again.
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
  // Compiled in the library, to spare each program's compiler.
  Stopping() noexcept;
  Stopping(const Stopping& other);
  Stopping(Stopping&& other) noexcept;
  Stopping& operator=(const Stopping& other);
  Stopping& operator=(Stopping&& other) noexcept;
  ~Stopping();

  template <class... Rules>
    requires((!std::same_as<Rules, Stopping> && StoppingRule<Rules>) && ...)
  Stopping(Rules... rules) : rules_{detail::Boxed<Interface>(Holder<Rules>(rules))...} {
    (detail::validate(rules), ...);
  }

  [[nodiscard]] bool empty() const { return rules_.empty(); }
  /// The decision of the first rule that wants to stop.
  std::optional<Stop> check(const Iterate& at);
  void state(Archive& archive);

 private:
  class Interface {
   public:
    virtual ~Interface() = default;
    virtual std::optional<Stop> check(const Iterate& at) = 0;
    virtual void state(Archive& archive) = 0;
  };

  template <class R>
  class Holder final : public Interface {
   public:
    explicit Holder(R rule) : rule_(std::move(rule)) {}

    std::optional<Stop> check(const Iterate& at) override { return rule_.check(at); }
    void state(Archive& archive) override {
      detail::keep_state(rule_, StoppingRule<const R>, "stopping rule", archive);
    }

   private:
    R rule_;
  };

  std::vector<detail::Boxed<Interface>> rules_;
};

}  // namespace switchback
