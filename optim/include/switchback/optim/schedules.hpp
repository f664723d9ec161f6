// Numbers that change as a run goes: steps and momenta.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <type_traits>

namespace switchback {

/// A function from t, the number of steps taken so far, to the next value. It depends on t alone.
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

/// Holds a constant or any Schedule.
class Scheduled {
 public:
  Scheduled(double constant) : constant_(constant) {}

  template <class S>
    requires(!std::same_as<S, Scheduled> && Schedule<S>)
  Scheduled(S schedule) {
    detail::validate(schedule);
    schedule_ = std::move(schedule);
  }

  [[nodiscard]] std::optional<double> constant() const { return constant_; }
  double operator()(std::size_t t) const { return constant_ ? *constant_ : schedule_(t); }

 private:
  std::optional<double> constant_;
  std::function<double(std::size_t)> schedule_;
};

/// initial / sqrt(t + 1)
struct InverseSqrt {
  double initial = 1;

  double operator()(std::size_t t) const;
  void validate() const;
};

/// initial / (t + 1)
struct InverseTime {
  double initial = 1;

  double operator()(std::size_t t) const;
  void validate() const;
};

/// initial factor^floor(t / every)
struct StepDecay {
  double initial = 1;
  double factor = 0.1;
  std::size_t every = 1000;

  double operator()(std::size_t t) const;
  void validate() const;
};

/// initial factor^t
struct ExponentialDecay {
  double initial = 1;
  double factor = 0.999;

  double operator()(std::size_t t) const;
  void validate() const;
};

/// Half a cosine wave from `initial` at t = 0 to `last` at t = `steps`, where it stays.
struct CosineDecay {
  double initial = 1;
  std::size_t steps = 1000;
  double last = 0;

  double operator()(std::size_t t) const;
  void validate() const;
};

/// Rises evenly to the first value of `then` in `steps` steps, and then follows it from its start.
struct WarmUp {
  std::size_t steps = 100;
  Scheduled then = 1.0;

  double operator()(std::size_t t) const;
  void validate() const;
};

}  // namespace switchback
