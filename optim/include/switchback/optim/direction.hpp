// The first part of a method: which way to go.
#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <switchback/optim/archive.hpp>
#include <switchback/optim/boxed.hpp>
#include <switchback/optim/iterate.hpp>
#include <switchback/optim/landscape.hpp>
#include <utility>

namespace switchback {

/// `direction(at, p)` writes the direction p, and the run moves to x + step p. Each run works on
/// its own copy, and restarts from a new copy when a line search finds no way down.
///
/// More members are optional:
///
///     void advance(at, step, next)             writes the next point itself, in one pass, when
///                                              the step is known beforehand
///     static constexpr bool unit_step = true   a line search should try a step of 1 first
///     void state(Archive&)                     names what a checkpoint must keep
template <class D>
concept Direction =
    requires(D& rule, const Iterate& at, std::span<double> p) { rule.direction(at, p); };

/// A direction that bends with the length of the step, and so chooses that itself.
/// `move(at, landscape)` visits points; the run moves to the last. It returns the size of its step,
/// or nothing if it found no way down. A budget can end any visit, so it changes its members last.
template <class D>
concept Mover = requires(D& rule, const Iterate& at, Landscape& landscape) {
  { rule.move(at, landscape) } -> std::convertible_to<std::optional<double>>;
};

namespace detail {

template <class D>
concept Advances = requires(D& rule, const Iterate& at, double step, std::span<double> next) {
  rule.advance(at, step, next);
};

}  // namespace detail

/// Holds any Direction or Mover.
class AnyDirection {
 public:
  template <class D>
    requires(!std::same_as<D, AnyDirection> && (Direction<D> || Mover<D>))
  AnyDirection(D rule) : rule_(Holder<D>(std::move(rule))), moves_itself_(Mover<D>) {
    if constexpr (requires { D::unit_step; }) {
      unit_step_ = D::unit_step;
    }
  }

  [[nodiscard]] bool moves_itself() const { return moves_itself_; }
  [[nodiscard]] bool prefers_unit_step() const { return unit_step_; }

  void direction(const Iterate& at, std::span<double> p) { rule_->direction(at, p); }
  void advance(const Iterate& at, double step, std::span<double> next) {
    rule_->advance(at, step, next);
  }
  std::optional<double> move(const Iterate& at, Landscape& landscape) {
    return rule_->move(at, landscape);
  }
  void state(Archive& archive) { rule_->state(archive); }

 private:
  class Interface {
   public:
    virtual ~Interface() = default;
    virtual void direction(const Iterate& at, std::span<double> p) = 0;
    virtual void advance(const Iterate& at, double step, std::span<double> next) = 0;
    virtual std::optional<double> move(const Iterate& at, Landscape& landscape) = 0;
    virtual void state(Archive& archive) = 0;
  };

  template <class D>
  class Holder final : public Interface {
   public:
    explicit Holder(D rule) : rule_(std::move(rule)) {}

    void direction(const Iterate& at, std::span<double> p) override {
      if constexpr (Direction<D>) {
        rule_.direction(at, p);
      }
    }

    void advance(const Iterate& at, double step, std::span<double> next) override {
      if constexpr (detail::Advances<D>) {
        rule_.advance(at, step, next);
      } else {
        direction(at, next);
        for (std::size_t i = 0; i < next.size(); ++i) {
          next[i] = at.x[i] + step * next[i];
        }
      }
    }

    std::optional<double> move(const Iterate& at, Landscape& landscape) override {
      if constexpr (Mover<D>) {
        return rule_.move(at, landscape);
      } else {
        return std::nullopt;
      }
    }

    void state(Archive& archive) override {
      constexpr bool is_const = (Mover<D> ? Mover<const D> : Direction<const D>) &&
                                detail::Advances<D> == detail::Advances<const D>;
      detail::keep_state(rule_, is_const, "direction", archive);
    }

   private:
    D rule_;
  };

  detail::Boxed<Interface> rule_;
  bool moves_itself_;
  bool unit_step_ = false;
};

}  // namespace switchback
