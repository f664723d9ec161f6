#include "stopping/convergence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/vectorized.hpp"
#include "stopping/walled_survey.hpp"

namespace switchback::detail {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// For a run that has set no record for some steps.
constexpr double idle_slack = 2;

/// The share of its own size that stands in for the distance travelled by a start that is good.
double share_of_start(double epsilon) {
  return std::clamp(1e7 * epsilon, 1e-4, 1.0);
}

std::string stall_reason(Terrain terrain, Goal goal) {
  const bool down = goal == Goal::minimum;
  switch (terrain) {
    case Terrain::saddle:
      return fmt::format(
          "the gradient vanishes at a saddle or a {}; start from a slightly different point",
          down ? "maximum" : "minimum");
    case Terrain::incline:
      return fmt::format(
          "the slope here is lost in rounding, but the objective {} further out, as at an "
          "inflection or along a faint valley; start elsewhere, or centre and scale the data",
          down ? "falls" : "rises");
    case Terrain::plateau:
      return fmt::format(
          "the objective is flat here to within rounding, and may have no {}; start elsewhere "
          "or add a penalty",
          down ? "minimum" : "maximum");
    case Terrain::undefined:
      return "the point is at the edge of the objective's domain";
    default:
      return "no step makes progress although the gradient does not vanish; look for a kink, "
             "noise, bad scaling or a step that is too small";
  }
}

}  // namespace

Convergence::Convergence(Objective& objective, View start, double tolerance)
    : objective_(objective),
      start_(start.begin(), start.end()),
      start_size_(largest(start)),
      tolerance_(tolerance),
      ranges_(start.size()) {
  for (std::size_t i = 0; i < start.size(); ++i) {
    // A start of 0 tells nothing of the element's units, and it may never leave 0 but for noise.
    ranges_[i] = start[i] == 0 ? 1 : share_of_start(objective.epsilon(i)) * std::abs(start[i]);
  }
}

void Convergence::begin(const Sample& start) {
  start_value_ = start.value;
  set_scales(start, start_size_, 0);
}

std::optional<Stop> Convergence::check(const Sample& here, const Iterate& at, std::size_t idle) {
  if (tolerance_ == 0) {
    return std::nullopt;
  }
  if (const double to_go = radii_to_go(here); to_go < demand_) {
    return confirm(here, at.iteration, to_go);
  }
  if (idle >= 8 && at.iteration >= next_idle_survey_ && stayed_in_box(at)) {
    if (look(here, idle_slack, at.iteration).terrain == Terrain::minimum) {
      return converged("");
    }
    next_idle_survey_ = at.iteration + 8 + at.iteration / 4;
  }
  return std::nullopt;
}

/// A box over which the gradient bends is not small for this objective, whatever the size of x. It
/// shrinks, but only once: a singular minimum, as of x^4, bends at every scale.
std::optional<Stop> Convergence::confirm(const Sample& here, std::size_t iteration, double to_go) {
  const Survey found = look(here, slack_, iteration);
  if (found.terrain != Terrain::minimum) {
    demand_ = to_go / 4;
    return std::nullopt;
  }
  if (slack_ == 1 && found.bend > std::max({1e-4, 100 * tolerance_, 1e6 * objective_.epsilon()})) {
    slack_ = 1e-4;
    demand_ = 1;
    return std::nullopt;
  }
  return converged("");
}

Stop Convergence::at_dead_end(const Sample& here, std::size_t iteration) {
  if (here.x.empty()) {
    return {Status::converged, "there are no parameters"};
  }
  if (tolerance_ == 0) {
    return {Status::stalled, "no step makes progress, and a tolerance of 0 turns the test off"};
  }
  Terrain terrain = Terrain::slope;
  for (const double slack : {1.0, 32.0, 1024.0}) {
    Terrain found = look(here, slack, iteration).terrain;
    if (found == Terrain::undefined && slack == 1) {
      found = look(here, 1e-4, iteration).terrain;
    }
    if (found == Terrain::minimum) {
      return converged(slack > 1 ? "; rounding allows no closer" : "");
    }
    if (found == Terrain::pole) {
      return {Status::diverged, "the objective has a pole here, where it has no bound"};
    }
    terrain = found == Terrain::undefined && slack > 1 ? terrain : found;
    if (terrain == Terrain::incline) {
      break;
    }
  }
  return {Status::stalled, stall_reason(terrain, objective_.goal())};
}

void Convergence::state(Archive archive) {
  archive.per_element("start", start_);
  archive.per_element("ranges", ranges_);
  archive.require(start_.size() == archive.point_size() && ranges_.size() == start_.size(),
                  "start");
  start_size_ = largest(start_);
  archive("start_value", start_value_);
  archive("size", scales_.size);
  archive("travel", scales_.travel);
  archive("curvatures", curvatures_);
  archive.require(!curvatures_.empty(), "curvatures");
  archive("slack", slack_);
  archive("demand", demand_);
  archive("next_idle_survey", next_idle_survey_);
  trail_.state(archive.section("trail"));
}

/// The tolerance times the element's size. An element near 0 takes a size from the range that it
/// has covered, which also caps the size, so that an offset loosens nothing. The other elements can
/// only make a size smaller: they may be in other units.
double Convergence::radius(std::size_t i, double x, double slack) const {
  const double epsilon = objective_.epsilon(i);
  const double range = std::max(slack, 1.0) * ranges_[i];
  const double travel = std::min(range, scales_.travel);
  const double share = std::max(1e-4, 1e5 * epsilon);
  // Only a run that is stuck may be excused by how far it has come.
  const double speck = slack > 1 ? 1e-6 * slack * travel : std::min(1e-6 * travel, 1.0);
  const double least_size = std::max(share * std::min(range, scales_.size), speck);
  const double size = std::min(std::max(std::abs(x), least_size), travel);
  const double tolerance = std::max(tolerance_, 200 * epsilon);
  const double relative = std::min(slack * tolerance, std::max(tolerance, 3e-4));
  const double resolution = std::clamp(4 * slack, 4.0, 64.0) * epsilon * std::abs(x);
  // A run that is stuck may be held up by the rounding of its largest element.
  const double shared_resolution =
      slack > 1 ? std::min(4 * epsilon * scales_.size, relative * std::max(ranges_[i], 1.0)) : 0;
  return std::max({relative * size, resolution, shared_resolution, objective_.smallest(i)});
}

/// One pass for the scales, and for the curvature s.y / s.s of the last step s and its change of
/// gradient y.
void Convergence::measure(const Sample& here, const Iterate& at) {
  if (tolerance_ == 0) {
    return;
  }
  const auto visit = [at, start = start_.data(), ranges = ranges_.data()](
                         std::size_t i, std::size_t lane, auto& totals) {
    const double s = at.x[i] - at.previous_x[i];
    const double distance = std::abs(at.x[i] - start[i]);
    totals[0][lane] += s * (at.gradient[i] - at.previous_gradient[i]);
    totals[1][lane] += s * s;
    totals[2][lane] = larger(totals[2][lane], std::abs(at.x[i]));
    totals[3][lane] = larger(totals[3][lane], distance);
    totals[4][lane] = larger(totals[4][lane], std::abs(s));
    ranges[i] = larger(ranges[i], distance);
  };
  const auto [s_dot_y, s_dot_s, size, travel, stride] = reduce_elements<5>(at.x.size(), visit);
  curvatures_[at.iteration % curvatures_.size()] = s_dot_y.sum() / s_dot_s.sum();
  trail_.note(here, stride.most(), travel.most());
  set_scales(here, size.most(), travel.most());
}

void Convergence::set_scales(const Sample& here, double size, double travel) {
  scales_ = {size, travel};
  const double epsilon = objective_.epsilon();
  if (std::abs(here.value - start_value_) <= 8 * epsilon * std::abs(start_value_)) {
    // The start was already as good, so the distance from it is no measure of the problem.
    const double share = share_of_start(epsilon);
    scales_.travel = std::max(travel, start_size_ > 0 ? share * start_size_ : 1e-2);
  }
}

/// The distance to the minimum, guessed as the gradient over the lowest recent curvature.
double Convergence::radii_to_go(const Sample& here) const {
  double curvature = infinity;
  for (const double recent : curvatures_) {
    if (recent > 0) {
      curvature = std::min(curvature, recent);
    }
  }
  if (curvature == infinity) {
    return infinity;
  }
  const View slopes = here.slopes();
  double most = 0;
  for (std::size_t i = 0; i < here.x.size() && most < demand_; ++i) {
    most = std::max(most, std::abs(slopes[i]) / curvature / radius(i, here.x[i], slack_));
  }
  return most;
}

bool Convergence::stayed_in_box(const Iterate& at) const {
  for (std::size_t i = 0; i < at.previous_x.size(); ++i) {
    if (std::abs(at.x[i] - at.previous_x[i]) > radius(i, at.x[i], idle_slack)) {
      return false;
    }
  }
  return true;
}

Survey Convergence::look(const Sample& here, double slack, std::size_t iteration) {
  Vector radii(here.x.size());
  for (std::size_t i = 0; i < radii.size(); ++i) {
    radii[i] = radius(i, here.x[i], slack);
  }
  surveyed_radius_ = largest(radii);
  // A long run tells of a hard problem, and can afford a longer look.
  Survey found = (objective_.walls().exist() ? survey_within_walls : survey)(
      objective_, here, start_, radii, iteration / 8);
  if (found.terrain == Terrain::minimum &&
      (trail_.faded(here, radii, found, objective_.epsilon()) || trail_.still_falls(found.swing))) {
    found.terrain = Terrain::plateau;
  }
  return found;
}

Stop Convergence::converged(std::string_view remark) const {
  return {Status::converged,
          fmt::format("gradients sampled around x place a {} within {:.1e} of it{}",
                      objective_.goal() == Goal::minimum ? "minimum" : "maximum", surveyed_radius_,
                      remark)};
}

}  // namespace switchback::detail
