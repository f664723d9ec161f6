#include "stopping/convergence.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace switchback::detail {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::string stall_reason(Terrain terrain, Goal goal) {
  const bool down = goal == Goal::minimum;
  switch (terrain) {
    case Terrain::saddle:
      return fmt::format(
          "the gradient vanishes at a saddle or a {}; start from a slightly different point",
          down ? "maximum" : "minimum");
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
    : objective_(objective), start_(start), tolerance_(tolerance) {
  curvatures_.fill(infinity);
}

std::optional<Stop> Convergence::check(const Sample& here, const Iterate& at, std::size_t idle) {
  if (tolerance_ == 0) {
    return std::nullopt;
  }
  note_curvature(at);
  const Scales scales = scales_at(here.x);
  trail_.note(here, scales.travel);
  if (const double to_go = radii_to_go(here, scales); to_go < demand_) {
    demand_ = to_go / 4;
    return confirm(here, scales, at.iteration);
  }
  if (idle >= 8 && at.iteration >= next_idle_survey_ && stayed_in_box(at, scales)) {
    next_idle_survey_ = at.iteration + 8 + at.iteration / 4;
    if (look(here, scales, 1, at.iteration).terrain == Terrain::minimum) {
      return converged("");
    }
  }
  return std::nullopt;
}

/// A box over which the gradient bends is not small for this objective, whatever the size of x. It
/// shrinks, but only once: a singular minimum, as of x^4, bends at every scale.
std::optional<Stop> Convergence::confirm(const Sample& here, Scales scales, std::size_t iteration) {
  const Survey found = look(here, scales, slack_, iteration);
  if (found.terrain != Terrain::minimum) {
    return std::nullopt;
  }
  if (slack_ == 1 && found.bend > std::max({1e-4, 100 * tolerance_, 1e6 * objective_.epsilon()})) {
    slack_ = 1e-4;
    demand_ = 1;
    return std::nullopt;
  }
  return converged("");
}

Stop Convergence::at_dead_end(const Sample& here, double start_value, std::size_t iteration) {
  if (here.x.empty()) {
    return {Status::converged, "there are no parameters"};
  }
  if (tolerance_ == 0) {
    return {Status::stalled, "no step makes progress, and a tolerance of 0 turns the test off"};
  }
  Scales scales = scales_at(here.x);
  if (std::abs(here.value - start_value) <= 8 * objective_.epsilon() * std::abs(start_value)) {
    // The start was already as good, so the distance from it is no measure of the problem.
    const double size = largest(start_);
    scales.travel = std::max(scales.travel, size > 0 ? 1e-4 * size : 1e-2);
  }
  Terrain terrain = Terrain::slope;
  for (const double slack : {1.0, 32.0, 1024.0}) {
    terrain = look(here, scales, slack, iteration).terrain;
    if (terrain == Terrain::undefined && slack == 1) {
      terrain = look(here, scales, 1e-4, iteration).terrain;
    }
    if (terrain == Terrain::minimum) {
      return converged(slack > 1 ? "; rounding allows no closer" : "");
    }
  }
  return {Status::stalled, stall_reason(terrain, objective_.goal())};
}

Convergence::Scales Convergence::scales_at(View x) const {
  double size = 0;
  double travel = 0;
#pragma omp simd reduction(max : size, travel)
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double element = std::abs(x[i]);
    const double moved = std::abs(x[i] - start_[i]);
    size = size > element ? size : element;
    travel = travel > moved ? travel : moved;
  }
  return {size, travel};
}

/// The tolerance times the element's size. An element at 0 borrows a size from the others and from
/// the distance travelled; that distance also caps the size, so that an offset loosens nothing.
double Convergence::radius(std::size_t i, double x, Scales scales, double slack) const {
  const double epsilon = objective_.epsilon(i);
  const double least_size =
      std::max(1e-4 * scales.size, 1e-6 * std::max(slack, 1.0) * scales.travel);
  const double size = std::min(std::max(std::abs(x), least_size), scales.travel);
  const double tolerance = std::max(tolerance_, 200 * epsilon);
  const double relative = std::min(slack * tolerance, std::max(tolerance, 3e-4));
  const double resolution = std::clamp(4 * slack, 4.0, 64.0) * epsilon * std::abs(x);
  return std::max({relative * size, resolution, objective_.smallest(i)});
}

/// s.y / s.s for the last step s and its change of gradient y.
void Convergence::note_curvature(const Iterate& at) {
  double s_dot_y = 0;
  double s_dot_s = 0;
#pragma omp simd reduction(+ : s_dot_y, s_dot_s)
  for (std::size_t i = 0; i < at.x.size(); ++i) {
    const double s = at.x[i] - at.previous_x[i];
    s_dot_y += s * (at.gradient[i] - at.previous_gradient[i]);
    s_dot_s += s * s;
  }
  const double curvature = s_dot_y / s_dot_s;
  curvatures_[at.iteration % curvatures_.size()] = curvature > 0 ? curvature : infinity;
}

/// The distance to the minimum, guessed as the gradient over the lowest recent curvature.
double Convergence::radii_to_go(const Sample& here, Scales scales) const {
  const double curvature = std::ranges::min(curvatures_);
  if (curvature == infinity) {
    return infinity;
  }
  double most = 0;
  for (std::size_t i = 0; i < here.x.size() && most < demand_; ++i) {
    most = std::max(most,
                    std::abs(here.gradient[i]) / curvature / radius(i, here.x[i], scales, slack_));
  }
  return most;
}

bool Convergence::stayed_in_box(const Iterate& at, Scales scales) const {
  for (std::size_t i = 0; i < at.x.size(); ++i) {
    if (std::abs(at.x[i] - at.previous_x[i]) > radius(i, at.x[i], scales, 1)) {
      return false;
    }
  }
  return true;
}

Survey Convergence::look(const Sample& here, Scales scales, double slack, std::size_t iteration) {
  Vector radii(here.x.size());
  for (std::size_t i = 0; i < radii.size(); ++i) {
    radii[i] = radius(i, here.x[i], scales, slack);
  }
  surveyed_radius_ = largest(radii);
  // A long run tells of a hard problem, and can afford a longer look.
  Survey found = survey(objective_, here, start_, radii, iteration / 8);
  if (found.terrain == Terrain::minimum &&
      trail_.faded(here, radii, found.swing, objective_.epsilon())) {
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
