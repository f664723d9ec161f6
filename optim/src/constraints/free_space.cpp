#include "constraints/free_space.hpp"

#include <numeric>
#include <switchback/autodiff.hpp>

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

Params natural_gradient(const RecordedObjective& objective, Rows rows, const Params& x) {
  try {
    return grad([&](const Params& point) { return objective(point.values(), rows); }, x);
  } catch (const DomainError&) {  // only at a start that the result already calls undefined
    std::vector<Tensor> undefined = x.values();
    for (Tensor& block : undefined) {
      block *= std::numeric_limits<double>::quiet_NaN();
    }
    return x.with_values(std::move(undefined));
  }
}

/// How much the value moves if each element of the point does so by its own rounding.
double rounding_of_value(const Result<Params>& result) {
  double total = 0;
  for (const auto& [name, value] : result.x) {
    const double epsilon = value.dtype() == DType::float32 ? std::numeric_limits<float>::epsilon()
                                                           : std::numeric_limits<double>::epsilon();
    if (result.x.constraint(name) != fixed) {
      total += epsilon * sum(abs(cast<double>(value) * result.gradient[name])).item();
    }
  }
  return total;
}

/// Whether the objective improves like a logarithm, or faster, all the way to the edge of a
/// constraint. Only rounding then ends the descent, at what looks like a minimum in free
/// coordinates.
bool has_pole_at_edge(const RecordedObjective& objective, const Problem& problem, Rows rows,
                      Result<Params>& result) {
  const std::vector<Tensor> end = result.x.values();
  const std::vector<Tensor> start = problem.start.values();
  const auto slope_toward_start = [&](const Params& gradient) {
    double slope = 0;
    for (std::size_t i = 0; const auto& block : gradient) {
      slope += sum(chain(cast<double>(start[i] - end[i]), block.value)).item();
      ++i;
    }
    return problem.goal == Goal::minimum ? slope : -slope;
  };
  const auto slope_at = [&](double share_of_the_way_back) {
    std::vector<Tensor> point = end;
    for (std::size_t i = 0; i < point.size(); ++i) {
      point[i] += share_of_the_way_back * (start[i] - end[i]);
    }
    ++result.evaluations;
    return slope_toward_start(
        natural_gradient(objective, rows, result.x.with_values(std::move(point))));
  };
  const double at_end = slope_toward_start(result.gradient);
  if (at_end <= 0) {
    return false;
  }
  // The probes lie clear of rounding, and a logarithm's slope falls thirtyfold between them.
  const double share = std::max(1e-12, 100 * rounding_of_value(result) / at_end);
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
  return flatten(natural_point(free));
}

void FreeSpace::make_natural(FlatResult& found) const {
  std::vector<std::int64_t> rows(natural_.examples);
  std::iota(rows.begin(), rows.end(), std::int64_t{0});
  // The way back from free coordinates rounds, so a point that never moved does not take it.
  Result<Params> result{found, found.iterations == 0 ? natural_.start : natural_point(found.x)};
  result.gradient = natural_gradient(objective_, rows, result.x);
  ++result.evaluations;
  if (found.converged() && has_pole_at_edge(objective_, natural_, rows, result)) {
    found.status = Status::diverged;
    found.reason =
        "the objective improves without bound toward the edge of a constraint; tighten the bound "
        "or add a penalty";
  }
  found.evaluations = result.evaluations;
  found.x = flatten(result.x);
  found.gradient = flatten(result.gradient);
}

Blocks FreeSpace::natural_blocks(Blocks free) const {
  for (std::size_t i = 0; i < free.size(); ++i) {
    free[i] = transforms_[i].to_natural(free[i]);
  }
  return free;
}

Params FreeSpace::natural_point(View free) const {
  return natural_.start.with_values(natural_blocks(BlockLayout(free_.start.values()).split(free)));
}

}  // namespace switchback::detail
