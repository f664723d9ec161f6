#include "driver/walker.hpp"

#include <algorithm>
#include <switchback/error.hpp>

#include "require.hpp"

namespace switchback::detail {

namespace {

bool clips(Clipping clipping) {
  return std::isfinite(clipping.norm) || std::isfinite(clipping.element);
}

}  // namespace

bool searches(const Method& method) {
  return method.step.searches() || method.direction.moves_itself();
}

Walker::Walker(const Problem& problem, Objective& objective, const Method& method,
               Clipping clipping)
    : objective_(objective),
      fresh_method_(method),
      method_(method),
      clipping_(clipping),
      here_(flatten(problem.start)),
      other_(here_.x),
      hessian_(problem, objective, here_),
      trials_(objective, here_, other_),
      line_(trials_) {
  require(clipping.norm > 0, "Clipping: norm", clipping.norm, "positive");
  require(clipping.element > 0, "Clipping: element", clipping.element, "positive");
  if (clips(clipping) && searches()) {
    throw Error(
        "clipping needs a step that is a number or a schedule. A search limits its own steps, and "
        "needs the true gradient.");
  }
  if (method.direction.moves_itself() && !method.step.searches()) {
    throw Error("a direction that moves itself takes no schedule. Leave out the method's step.");
  }
  objective.walls().shrink(0, here_.x);
}

bool Walker::searches() const {
  return detail::searches(method_);
}

Iterate Walker::iterate() {
  Iterate at{.iteration = iteration_,
             .value = here_.value,
             .x = here_.x,
             .gradient = here_.slopes(),
             .curvature = &hessian_,
             .walls = objective_.walls().exist() ? &trials_ : nullptr};
  if (iteration_ > 0 && stage_ == Stage::fresh) {
    at.previous_x = other_.x;
    at.previous_gradient = previous_slopes();
    at.previous_value = other_.value;
  }
  return at;
}

/// Directions learn from the change of gradient, which must be that of the smooth part, with no
/// jump at a wall. An element that a wall held all the while teaches nothing.
View Walker::previous_slopes() {
  const Walls& walls = objective_.walls();
  if (!walls.exist()) {
    return other_.gradient;
  }
  previous_slopes_.resize(here_.x.size());
  for (std::size_t i = 0; i < here_.x.size(); ++i) {
    const double change = here_.gradient[i] - other_.gradient[i];
    const bool stayed = here_.x[i] == other_.x[i] && walls.holds(here_, i);
    previous_slopes_[i] =
        here_.walled_gradient[i] - (stayed || !std::isfinite(change) ? 0 : change);
  }
  return previous_slopes_;
}

Iterate Walker::clipped(Iterate at) {
  if (std::isfinite(clipping_.element)) {
    clipped_.resize(at.x.size());
    std::ranges::transform(at.gradient, clipped_.begin(), [most = clipping_.element](double slope) {
      return std::clamp(slope, -most, most);
    });
    at.gradient = clipped_;
  }
  if (const double length = std::isfinite(clipping_.norm) ? norm(at.gradient) : 0;
      length > clipping_.norm) {
    clipped_.resize(at.x.size());
    scale(clipping_.norm / length, at.gradient, clipped_);
    at.gradient = clipped_;
  }
  return at;
}

Sample& Walker::propose() {
  if (stage_ == Stage::fresh) {
    next_step_ = method_.step.scheduled(iteration_);
    // A direction may read the previous point while it writes, so the two cannot share storage.
    next_x_.resize(here_.x.size());
    method_.direction.advance(clipped(iterate()), next_step_, next_x_);
    objective_.walls().confine(here_, next_x_);
    std::swap(next_x_, other_.x);
    stage_ = Stage::aimed;
  }
  return other_;
}

bool Walker::search() {
  std::optional<double> step = stage_ == Stage::restarted ? std::nullopt : search_as_directed();
  if (!step) {  // forget what the direction has learned, and try steepest descent once
    stage_ = Stage::restarted;
    method_.direction = fresh_method_.direction;
    scale(-1, here_.slopes(), line_.direction());
    step = line_.search(method_.step, false);
  }
  next_step_ = step.value_or(0);
  return step.has_value();
}

std::optional<double> Walker::search_as_directed() {
  if (method_.direction.moves_itself()) {
    return let_direction_move();
  }
  if (stage_ == Stage::fresh) {
    method_.direction.direction(iterate(), line_.direction());
    stage_ = Stage::aimed;
  }
  return line_.search(method_.step, method_.direction.prefers_unit_step());
}

std::optional<double> Walker::let_direction_move() {
  const Iterate at = iterate();
  stage_ = Stage::aimed;
  trials_.begin_attempt();
  const std::optional<double> step = method_.direction.move(at, trials_);
  if (!step || !trials_.has_finite_trial()) {
    return std::nullopt;
  }
  trials_.accept();
  return step;
}

void Walker::advance() {
  std::swap(here_, other_);
  ++iteration_;
  last_step_ = next_step_;
  stage_ = Stage::fresh;
}

void Walker::state(Archive& archive) {
  Archive direction = archive.section("direction");
  method_.direction.state(direction);
  Archive step = archive.section("step");
  method_.step.state(step);
  here_.state(archive.section("here"));
  other_.state(archive.section("other"));
  archive("iteration", iteration_);
  archive("last_step", last_step_);
  archive("next_step", next_step_);
  auto stage = static_cast<std::size_t>(stage_);
  archive("stage", stage);
  archive.require(stage <= static_cast<std::size_t>(Stage::restarted), "stage");
  stage_ = static_cast<Stage>(stage);
  trials_.state(archive.section("trials"));
  line_.state(archive.section("line"), stage_ == Stage::aimed && searches());
}

}  // namespace switchback::detail
