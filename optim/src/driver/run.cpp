#include "driver/run.hpp"

#include <fmt/format.h>

namespace switchback::detail {

Run::Run(const Problem& problem, const Method& method, Stopping rules, bool history,
         Callback callback)
    : objective_(problem),
      fresh_method_(method),
      method_(method),
      rules_(std::move(rules)),
      keep_history_(history),
      callback_(std::move(callback)),
      here_(problem.start),
      other_(problem.start),
      line_(objective_, here_, other_) {}

FlatResult Run::to_the_end() {
  std::optional<Stop> stop = start();
  while (!stop) {
    stop = step();
  }
  return finish(*stop);
}

std::optional<Stop> Run::start() {
  evaluate(here_, 0);
  record();
  if (!here_.finite()) {
    return Stop{
        Status::non_finite_start,
        fmt::format("at the start {}; start where the objective and its gradient are finite",
                    objective_.fault(here_))};
  }
  return review();
}

std::optional<Stop> Run::step() {
  if (std::optional<Stop> stop = method_.step.searches() ? move_by_search() : move_as_scheduled()) {
    return stop;
  }
  std::swap(here_, other_);
  ++iteration_;
  record();
  if (report() == Next::stop) {
    return Stop{Status::stopped, "the callback asked to stop"};
  }
  return review();
}

std::optional<Stop> Run::move_as_scheduled() {
  last_step_ = method_.step.scheduled(iteration_);
  // A direction may read the previous point while it writes, so the two cannot share storage.
  next_x_.resize(here_.x.size());
  method_.direction.advance(iterate(), last_step_, next_x_);
  std::swap(next_x_, other_.x);
  evaluate(other_, iteration_ + 1);
  if (other_.finite()) {
    return std::nullopt;
  }
  return Stop{Status::diverged,
              fmt::format("after step {} {}, so x is the point before; try a step below {:g}",
                          iteration_ + 1, objective_.fault(other_), last_step_)};
}

std::optional<Stop> Run::move_by_search() {
  method_.direction.direction(iterate(), line_.direction());
  std::optional<double> step = line_.search(method_.step, method_.direction.prefers_unit_step());
  if (!step) {  // forget what the direction has learned, and try steepest descent once
    method_.direction = fresh_method_.direction;
    scale(-1, here_.gradient, line_.direction());
    step = line_.search(method_.step, false);
  }
  if (step) {
    last_step_ = *step;
    return std::nullopt;
  }
  if (line_.unbounded()) {
    return Stop{Status::diverged, "the objective improves without bound, until numbers overflow"};
  }
  return at_dead_end();
}

Iterate Run::iterate() const {
  Iterate at{
      .iteration = iteration_, .value = here_.value, .x = here_.x, .gradient = here_.gradient};
  if (iteration_ > 0) {
    at.previous_x = other_.x;
    at.previous_gradient = other_.gradient;
    at.previous_value = other_.value;
  }
  return at;
}

std::optional<Stop> Run::ask_rules(double value) {
  Iterate at = iterate();
  at.value = value;
  at.previous_value = std::exchange(value_shown_to_rules_, value);
  return rules_.check(at);
}

void Run::record() {
  if (keep_history_) {
    history_.push_back(
        {here_.x, objective_.sign() * here_.value, here_.largest_gradient, last_step_});
  }
}

Next Run::report() {
  Progress progress{.iteration = iteration_,
                    .evaluations = objective_.evaluations(),
                    .value = objective_.sign() * here_.value,
                    .largest_gradient = here_.largest_gradient,
                    .step = last_step_,
                    .x = here_.x};
  describe(progress);
  return callback_(progress);
}

FlatResult Run::finish(const Stop& stop) {
  Summary summary{.status = stop.status, .reason = stop.reason, .iterations = iteration_};
  conclude(here_, summary);
  summary.value = objective_.sign() * here_.value;
  summary.evaluations = objective_.evaluations();
  scale(objective_.sign(), here_.gradient, here_.gradient);
  return {std::move(summary), std::move(here_.x), std::move(here_.gradient), std::move(history_)};
}

}  // namespace switchback::detail
