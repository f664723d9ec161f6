// The first part of a method: which way to go.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <span>
#include <switchback/optim/iterate.hpp>
#include <utility>

namespace switchback {

/// `direction(at, p)` writes the direction p, and the run moves to x + step p. Each run works on
/// its own copy, and restarts from a new copy when a line search finds no way down.
///
/// Two more members are optional:
///
///     void advance(at, step, next)             writes the next point itself, in one pass, when
///                                              the step is known beforehand
///     static constexpr bool unit_step = true   a line search should try a step of 1 first
template <class D>
concept Direction = requires(D& rule, const Iterate& at, std::span<double> p) {
  rule.direction(at, p);
};

/// Holds any Direction.
class AnyDirection {
 public:
  template <class D>
  requires(!std::same_as<D, AnyDirection> && Direction<D>) AnyDirection(D rule)
      : write_(Writer<D>{std::move(rule)}) {
    if constexpr (requires { D::unit_step; }) {
      unit_step_ = D::unit_step;
    }
  }

  void direction(const Iterate& at, std::span<double> p) { write_(at, std::nullopt, p); }
  void advance(const Iterate& at, double step, std::span<double> next) { write_(at, step, next); }
  [[nodiscard]] bool prefers_unit_step() const { return unit_step_; }

 private:
  /// Writes the next point if it is given a step, and the direction if not.
  template <class D>
  struct Writer {
    D rule;

    void operator()(const Iterate& at, std::optional<double> step, std::span<double> out) {
      if (!step) {
        rule.direction(at, out);
      } else if constexpr (requires { rule.advance(at, *step, out); }) {
        rule.advance(at, *step, out);
      } else {
        rule.direction(at, out);
        for (std::size_t i = 0; i < out.size(); ++i) {
          out[i] = at.x[i] + *step * out[i];
        }
      }
    }
  };

  std::function<void(const Iterate&, std::optional<double>, std::span<double>)> write_;
  bool unit_step_ = false;
};

}  // namespace switchback
