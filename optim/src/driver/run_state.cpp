// How a run gets into a checkpoint, and goes on from one.
#include <fmt/format.h>

#include <algorithm>

#include "driver/run.hpp"

namespace switchback::detail {

void Run::state(Archive& archive) {
  stop_state(archive.section("end"));
  own_state(archive);
  walker_.state(archive);
  std::size_t evaluations = objective_.evaluations();
  archive("evaluations", evaluations);
  bool saw_whole = sees_whole(iteration());
  archive("saw_whole", saw_whole);
  archive("is_reviewed", is_reviewed_);
  archive("value_shown_to_rules", value_shown_to_rules_);
  Archive rules = archive.section("rules");
  settings_.stop.state(rules);
  archive.match("early stopping", validation_ ? "on" : "off");
  validation_.state(archive.section("validation"));
  archive.match("history", settings_.history ? "on" : "off");
  history_.state(archive.section("history"));
  if (archive.is_loading()) {
    resume(archive, saw_whole);
    objective_.set_evaluations(evaluations);
    update_progress();
    if (!stop_) {
      settle(&Run::begin);
    }
  }
}

/// Only convergence is kept. Other endings depend on the options, which a resumed run may change.
void Run::stop_state(Archive archive) {
  bool has_converged = stop_ && stop_->status == Status::converged;
  std::string reason = stop_ && has_converged ? stop_->reason : "";
  archive("has_converged", has_converged);
  archive("reason", reason);
  if (has_converged) {
    stop_ = {Status::converged, std::move(reason)};
  }
}

/// The objective must give at the saved point what it gave before, unless it is noisy. If it
/// differs at all, the run has yet to converge.
void Run::resume(const Archive& archive, bool saw_whole) {
  Sample& point = walker_.here();
  const Sample saved = point;
  objective_.walls().shrink(0, point.x);
  if (objective_.walls().exist() && point.x != saved.x) {
    archive.refuse_as_foreign("its point lies outside the bounds");
  }
  evaluate(point, iteration(), saw_whole);
  const double now = point.value;
  if (now != saved.value || !std::ranges::equal(point.slopes(), saved.slopes())) {
    reopen();
  }
  const double rounding = std::sqrt(objective_.epsilon()) * std::abs(saved.value);
  if (saved.finite() && !(std::abs(now - saved.value) <= rounding)) {
    evaluate(point, iteration(), saw_whole);
    if (point.value == now || !point.finite()) {
      archive.refuse_as_foreign(fmt::format("at its point the objective was {}, and now is {}",
                                            objective_.sign() * saved.value,
                                            objective_.sign() * now));
    }
  }
  if (sees_whole(iteration()) != saw_whole) {
    evaluate(point, iteration(), !saw_whole);
    history_.amend_last(objective_.sign() * point.value, point.largest_gradient);
  }
}

}  // namespace switchback::detail
