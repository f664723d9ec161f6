#include "driver/walker.hpp"

#include <algorithm>
#include <switchback/error.hpp>

#include "require.hpp"

namespace switchback::detail {

namespace {

bool clips(Clipping clipping) {
  return std::isfinite(clipping.norm) || std::isfinite(clipping.element);
}

/// The gradient itself if it is within the limits, and otherwise a copy in `storage`.
View clip(View gradient, Clipping clipping, Vector& storage) {
  storage.resize(gradient.size());
  if (const double most = clipping.element; std::isfinite(most)) {
    std::ranges::transform(gradient, storage.begin(),
                           [=](double slope) { return std::clamp(slope, -most, most); });
    gradient = storage;
  }
  if (std::isfinite(clipping.norm) && norm(gradient) > clipping.norm) {
    scale(normalizer(largest(gradient)), gradient, storage);  // the norm itself may overflow
    scale(clipping.norm / norm(storage), storage, storage);
    gradient = storage;
  }
  return gradient;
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
      other_(flatten(problem.start)),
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
  if (iteration_ > 0 && (stage_ == Stage::fresh || kept_previous_)) {
    at.previous_x = before().x;
    at.previous_gradient = previous_slopes();
    at.previous_value = before().value;
  }
  return at;
}

View Walker::previous_slopes() {
  if (!objective_.walls().exist()) {
    return before().gradient;
  }
  previous_slopes_.resize(here_.x.size());
  objective_.walls().find_previous_slopes(here_, before(), previous_slopes_);
  return previous_slopes_;
}

Iterate Walker::clipped(Iterate at) {
  if (clips(clipping_)) {
    at.gradient = clip(at.gradient, clipping_, clipped_);
    at.previous_gradient = clip(at.previous_gradient, clipping_, previous_clipped_);
  }
  return at;
}

Sample& Walker::propose() {
  if (stage_ == Stage::fresh) {
    next_step_ = method_.step.scheduled(iteration_);
    // A direction may read the previous point while it writes, so the two cannot share storage.
    prepare(next_x_, here_.x.size());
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
  if (stage_ == Stage::fresh) {
    previous_ = other_;
    kept_previous_ = true;
    stage_ = Stage::aimed;
  }
  const Iterate at = iterate();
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
  kept_previous_ = false;
  stage_ = Stage::fresh;
}

void Walker::state(Archive& archive) {
  Archive direction = archive.section("direction");
  method_.direction.state(direction);
  Archive step = archive.section("step");
  method_.step.state(step);
  here_.state(archive.section("here"));
  other_.state(archive.section("other"));
  archive("kept_previous", kept_previous_);
  if (kept_previous_) {
    previous_.state(archive.section("previous"));
  }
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
