#include "constraints/free_space.hpp"

#include <algorithm>
#include <switchback/ops/arithmetic.hpp>

#include "objective/objective.hpp"

namespace switchback::detail {
namespace {

/// A hand-written objective as an operation of the tape.
RecordedObjective recorded_by_hand(const Problem& problem) {
  return [objective = problem.objective, layout = BlockLayout(problem.start.values())](
             Blocks blocks, Rows rows) {
    Blocks constants = blocks;
    std::ranges::transform(blocks, constants.begin(), [](const Tensor& x) { return detach(x); });
    Vector x(layout.size());
    Vector gradient(layout.size());
    layout.flatten(constants, x);
    const double value = objective(x, rows, gradient);
    const auto pullback = [slopes = layout.split(gradient)](const Blocks& adjoints,
                                                            const Blocks& /*results*/,
                                                            const Blocks& /*inputs*/) {
      Blocks parts = slopes;
      for (Tensor& part : parts) {
        part *= adjoints[0];
      }
      return parts;
    };
    return record_custom("with_gradient", std::move(blocks), value, pullback);
  };
}

/// How much the value moves if each element that is not fixed does so by its own rounding.
double rounding_of_value(const Objective& objective, const Sample& end, View way_back) {
  double total = 0;
  for (std::size_t i = 0; i < end.x.size(); ++i) {
    total += way_back[i] == 0 ? 0 : objective.epsilon(i) * std::abs(end.x[i] * end.gradient[i]);
  }
  return total;
}

/// An element that does not move counts for nothing, whatever its slope.
double slope_along(View way, View gradient) {
  double slope = 0;
  for (std::size_t i = 0; i < way.size(); ++i) {
    slope += way[i] == 0 ? 0 : way[i] * gradient[i];
  }
  return slope;
}

/// Whether the objective improves like a logarithm, or faster, all the way to the edge of a
/// constraint. Only rounding then ends the descent, at what looks like a minimum in free
/// coordinates.
bool has_pole_at_edge(Objective& objective, const Sample& end, View start) {
  Vector way_back(start.size());
  add_scaled(start, -1, end.x, way_back);
  const auto slope_at = [&](double share_of_the_way) {
    Sample probe(end.x);
    add_scaled(end.x, share_of_the_way, way_back, probe.x);
    objective.evaluate(probe);
    return slope_along(way_back, probe.gradient);
  };
  const double at_end = slope_along(way_back, end.gradient);
  if (at_end <= 0) {
    return false;
  }
  // The probes lie clear of rounding, and a logarithm's slope falls thirtyfold between them.
  const double share = std::max(1e-12, 100 * rounding_of_value(objective, end, way_back) / at_end);
  if (share > 0.01) {
    return false;
  }
  const double near = slope_at(share);
  if (near <= 0 || at_end < 10 * near) {
    return false;
  }
  const double far = slope_at(30 * share);
  return far > 0 && near > 20 * far;
}

}  // namespace

FreeSpace::FreeSpace(const Problem& problem)
    : natural_(problem),
      objective_(problem.objective ? recorded_by_hand(problem) : problem.recorded),
      free_{.goal = problem.goal, .examples = problem.examples} {
  for (const auto& [name, value] : problem.start) {
    transforms_.push_back(make_transform(name, value, problem.start.constraint(name)));
    free_.start.add(name, transforms_.back().free_start);
  }
  free_.recorded = [this](Blocks blocks, Rows rows) {
    return objective_(natural_blocks(std::move(blocks)), rows);
  };
  if (problem.objective) {  // which has no second derivatives on the tape
    free_.objective = flat_objective(free_);
  }
}

Vector FreeSpace::natural(View free) const {
  return flatten(
      natural_.start.with_values(natural_blocks(BlockLayout(free_.start.values()).split(free))));
}

void FreeSpace::make_natural(FlatResult& found, std::size_t batch_size) const {
  const Vector start = flatten(natural_.start);
  // The way back from free coordinates rounds, so a point that never moved does not take it.
  Sample end(found.x == flatten(free_.start) ? start : natural(found.x));
  Objective objective(natural_, {}, {}, {});
  objective.evaluate_in_batches(end, batch_size);
  if (found.converged() && has_pole_at_edge(objective, end, start)) {
    found.status = Status::diverged;
    found.reason =
        "the objective improves without bound toward the edge of a constraint; tighten the bound "
        "or add a penalty";
  }
  scale(objective.sign(), end.gradient, end.gradient);
  found.evaluations += objective.evaluations();
  found.x = std::move(end.x);
  found.gradient = std::move(end.gradient);
}

Blocks FreeSpace::natural_blocks(Blocks free) const {
  for (std::size_t i = 0; i < free.size(); ++i) {
    free[i] = transforms_[i].to_natural(free[i]);
  }
  return free;
}

}  // namespace switchback::detail
