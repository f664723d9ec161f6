#include "driver/run.hpp"

#include <fmt/format.h>

namespace switchback::detail {

Run::Run(const Problem& problem, const Method& method, Settings settings)
    : settings_(std::move(settings)),
      objective_(problem, settings_.bounds, settings_.penalty, settings_.budget),
      walker_(problem, objective_, method, settings_.clipping),
      validation_(settings_.early_stopping, settings_.natural_start.value_or(problem.start)) {}

void Run::settle(std::optional<Stop> (Run::*decide)()) {
  try {
    stop_ = (this->*decide)();
  } catch (BudgetSpent& spent) {
    stop_ = std::move(spent.stop);
  }
  progress_.evaluations = objective_.evaluations();
}

void Run::start() {
  evaluate(walker_.here(), 0, sees_whole(0));
  arrive();
  settle(&Run::begin);
}

bool Run::step() {
  const std::size_t before = iteration();
  if (!stop_) {
    settle(&Run::take_step);
  }
  return iteration() > before;
}

std::optional<Stop> Run::begin() {
  if (here().finite()) {
    return consider_ending();
  }
  return Stop{Status::non_finite_start,
              fmt::format("at the start {}; start where the objective and its gradient are finite",
                          objective_.fault(here()))};
}

std::optional<Stop> Run::take_step() {
  if (std::optional<Stop> stop = is_reviewed_ ? std::nullopt : consider_ending()) {
    return stop;
  }
  if (std::optional<Stop> stop = walker_.searches() ? move_by_search() : move_as_scheduled()) {
    return stop;
  }
  walker_.advance();
  note_step();
  arrive();
  if (settings_.callback(progress_) == Next::stop) {
    was_called_off_ = true;
    return Stop{Status::stopped, "the callback asked to stop"};
  }
  return consider_ending();
}

std::optional<Stop> Run::move_as_scheduled() {
  Sample& next = walker_.propose();
  evaluate(next, iteration() + 1, sees_whole(iteration() + 1));
  if (next.finite()) {
    return std::nullopt;
  }
  return Stop{Status::diverged,
              fmt::format("after step {} {}, so x is the point before; try a step below {:g}",
                          iteration() + 1, objective_.fault(next), walker_.next_step())};
}

std::optional<Stop> Run::move_by_search() {
  if (walker_.search()) {
    return std::nullopt;
  }
  if (walker_.is_unbounded()) {
    return Stop{Status::diverged, "the objective improves without bound, until numbers overflow"};
  }
  return at_dead_end();
}

std::optional<Stop> Run::consider_ending() {
  std::optional<Stop> stop = is_reviewed_ ? std::nullopt : review();
  is_reviewed_ = !stop;
  if (!stop) {
    stop = check_length();
  }
  return stop ? stop : objective_.check_budget();
}

std::optional<Stop> Run::ask_rules(double value) {
  std::optional<Stop> stop = validation_.check();
  if (!stop && !settings_.stop.empty()) {
    Iterate at = iterate();
    at.value = value;
    at.previous_value =
        std::isnan(value_shown_to_rules_) ? std::nullopt : std::optional(value_shown_to_rules_);
    stop = settings_.stop.check(at);
  }
  value_shown_to_rules_ = stop ? value_shown_to_rules_ : value;
  return stop;
}

void Run::evaluate(Sample& sample, std::size_t iteration, bool whole) {
  if (whole) {
    evaluate_whole(sample);
  } else {
    evaluate_batch(sample, iteration);
  }
}

void Run::arrive() {
  is_reviewed_ = false;
  update_progress();
  if (settings_.history) {
    history_.add(progress_.x, objective_.sign() * here().value, here().largest_gradient,
                 last_step());
  }
  if (is_time_to_validate() && here().finite()) {
    validation_.note(here().x, progress_.x, iteration());
  }
}

void Run::update_progress() {
  if (settings_.to_natural) {
    natural_x_ = settings_.to_natural(here().x);
  }
  progress_ = {.iteration = iteration(),
               .evaluations = objective_.evaluations(),
               .value = objective_.sign() * here().value,
               .largest_gradient = here().largest_gradient,
               .step = last_step(),
               .x = settings_.to_natural ? View(natural_x_) : View(here().x)};
  describe(progress_);
}

/// Looking at a result must not change the run, so its evaluations are taken back afterwards.
FlatResult Run::result() {
  const std::size_t evaluations = objective_.evaluations();
  const Stop stop = stop_.value_or(Stop{Status::stopped, "the run has not ended"});
  Validation validation = validation_;
  if (!is_time_to_validate()) {
    validation.note(here().x, progress_.x, iteration());
  }
  Summary summary{.status = stop.status,
                  .reason = stop.reason,
                  .iterations = iteration(),
                  .validation_losses = validation.losses()};
  describe(summary);
  Sample last = here();
  if (!validation.best_x().empty() && validation.best_x() != last.x) {
    return_to_best(validation, last, summary);
  } else if (last.finite() && !sees_whole(iteration())) {
    evaluate_whole(last);
    if (!last.finite()) {
      last = here();
      summary.reason += "; some examples are not finite at x, so the value is of one batch";
    }
  }
  summary.value = objective_.sign() * last.value;
  summary.evaluations = objective_.evaluations();
  objective_.set_evaluations(evaluations);
  scale(objective_.sign(), last.gradient, last.gradient);
  return {std::move(summary), std::move(last.x), std::move(last.gradient), history_.snapshots()};
}

void Run::return_to_best(const Validation& validation, Sample& last, Summary& summary) {
  last.x = validation.best_x();
  evaluate_whole(last);
  if (summary.converged()) {
    summary.status = Status::stopped;
    summary.reason = "the run went on to converge";
  }
  summary.reason += fmt::format("; x is the point with the lowest validation loss, after {} steps",
                                validation.best_iteration());
}

}  // namespace switchback::detail
