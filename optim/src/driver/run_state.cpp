// How a run gets into a checkpoint, and goes on from one.
#include <fmt/format.h>

#include "driver/run.hpp"

namespace switchback::detail {

namespace {

/// An ending that depends on the options, which a resumed run may have changed.
bool is_provisional(Status status) {
  return status == Status::budget_spent || status == Status::stopped;
}

}  // namespace

void Run::state(Archive& archive) {
  stop_state(archive.section("end"));
  own_state(archive);
  walker_.state(archive);
  std::size_t evaluations = objective_.evaluations();
  archive("evaluations", evaluations);
  archive("is_reviewed", is_reviewed_);
  archive("value_shown_to_rules", value_shown_to_rules_);
  Archive rules = archive.section("rules");
  settings_.stop.state(rules);
  archive.match("early stopping", validation_ ? "on" : "off");
  validation_.state(archive.section("validation"));
  archive.match("history", settings_.history ? "on" : "off");
  history_.state(archive.section("history"));
  if (archive.is_loading()) {
    resume(archive);
    objective_.set_evaluations(evaluations);
    update_progress();
    if (!stop_) {
      settle(&Run::consider_ending);
    }
  }
}

void Run::stop_state(Archive archive) {
  bool has_ended = stop_ && !is_provisional(stop_->status);
  archive("has_ended", has_ended);
  if (!has_ended) {
    return;
  }
  Stop stop = stop_.value_or(Stop{});
  std::string name(to_string(stop.status));
  archive("status", name);
  archive("reason", stop.reason);
  for (const Status status :
       {Status::converged, Status::stalled, Status::diverged, Status::non_finite_start}) {
    stop.status = name == to_string(status) ? status : stop.status;
  }
  archive.require(!is_provisional(stop.status), "status");
  stop_ = std::move(stop);
}

/// The point is evaluated again, on the batch that comes next. An objective that is seen whole must
/// then give what it gave before, unless it is noisy.
void Run::resume(const Archive& archive) {
  Sample& point = walker_.here();
  Vector allowed = point.x;
  objective_.walls().shrink(0, allowed);
  if (objective_.walls().exist() && allowed != point.x) {
    archive.refuse_as_foreign("its point lies outside the bounds");
  }
  const double saved = point.value;
  point.walled_gradient.clear();
  evaluate(point, iteration());
  const double now = point.value;
  const bool is_same = std::abs(now - saved) <= std::sqrt(objective_.epsilon()) * std::abs(saved);
  if (is_same || !std::isfinite(saved) || takes_batches()) {
    return;
  }
  evaluate(point, iteration());
  if (point.value == now || !point.finite()) {
    archive.refuse_as_foreign(fmt::format("at its point the objective was {}, and now is {}",
                                          objective_.sign() * saved, objective_.sign() * now));
  }
}

}  // namespace switchback::detail
