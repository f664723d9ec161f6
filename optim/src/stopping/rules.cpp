#include <fmt/format.h>

#include <cmath>
#include <switchback/optim/stopping.hpp>

#include "require.hpp"
#include "vectors.hpp"

namespace switchback {

namespace {

/// These measures depend on units, so none of them shows a minimum: the status is `stopped`.
std::optional<Stop> stop_if_small(std::string_view measure, double size, double limit) {
  if (size <= limit) {
    return Stop{Status::stopped,
                fmt::format("{}, {:.3g}, is within the limit of {:g}", measure, size, limit)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Stop> SmallGradient::check(const Iterate& at) const {
  return stop_if_small("the gradient's norm", detail::norm(at.gradient), norm);
}

void SmallGradient::validate() const {
  detail::require_not_negative("SmallGradient: norm", norm);
}

std::optional<Stop> SmallStep::check(const Iterate& at) const {
  if (at.previous_x.empty()) {
    return std::nullopt;
  }
  detail::Vector step(at.x.size());
  detail::add_scaled(at.x, -1, at.previous_x, step);
  return stop_if_small("the step's length", detail::norm(step), length);
}

void SmallStep::validate() const {
  detail::require_not_negative("SmallStep: length", length);
}

std::optional<Stop> SmallDecrease::check(const Iterate& at) const {
  if (!at.previous_value) {
    return std::nullopt;
  }
  return stop_if_small("the change in value", std::abs(*at.previous_value - at.value), decrease);
}

void SmallDecrease::validate() const {
  detail::require_not_negative("SmallDecrease: decrease", decrease);
}

std::optional<Stop> Stopping::check(const Iterate& at) {
  for (auto& rule : rules_) {
    if (std::optional<Stop> stop = rule->check(at)) {
      return stop;
    }
  }
  return std::nullopt;
}

void Stopping::state(Archive& archive) {
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    Archive own = archive.section(std::to_string(i));
    rules_[i]->state(own);
  }
}

}  // namespace switchback
