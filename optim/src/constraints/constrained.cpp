#include <switchback/autodiff.hpp>
#include <switchback/optim/minimize.hpp>

#include "constraints/transform.hpp"

namespace switchback::detail {
namespace {

/// The free coordinates of all the blocks.
class FreeSpace {
 public:
  explicit FreeSpace(const Params& start) : start_(start) {
    for (const auto& [name, value] : start) {
      transforms_.push_back(make_transform(name, value, start.constraint(name)));
      free_start_.add(name, transforms_.back().free_start);
    }
  }

  [[nodiscard]] const Params& free_start() const { return free_start_; }

  [[nodiscard]] Params natural(const Params& free) const {
    std::vector<Tensor> values = free.values();
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = transforms_[i].to_natural(values[i]);
    }
    return start_.with_values(std::move(values));
  }

 private:
  const Params& start_;
  Params free_start_;
  std::vector<Transform> transforms_;
};

Callback on_natural_scale(Callback callback, const FreeSpace& space) {
  if (!callback) {
    return {};
  }
  return [callback = std::move(callback), &space,
          free = Flat<Params>(space.free_start())](Progress progress) mutable {
    const Params natural = space.natural(free.restore(progress.x));
    const std::vector<double> x = Flat<Params>(natural).start();
    progress.x = x;
    return callback(progress);
  };
}

Params natural_gradient(const ParamsProblem& problem, const Params& x) {
  const Tensor rows = all_rows(problem.examples);
  try {
    return grad([&](Params& point) { return problem.objective(point, rows); }, x);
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
bool has_pole_at_edge(const ParamsProblem& problem, Result<Params>& result) {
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
    return slope_toward_start(natural_gradient(problem, result.x.with_values(std::move(point))));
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

template <class O>
Result<Params> optimize_in_free_space(const ParamsProblem& problem, const Method& method,
                                      O options) {
  const FreeSpace space(problem.start);
  const auto batch_mean = [&](const Params& free, const Tensor& rows) {
    Params natural = space.natural(free);
    return problem.objective(natural, rows);
  };
  const MeanOver<decltype(batch_mean)> objective{problem.examples, batch_mean};
  options.callback = on_natural_scale(std::move(options.callback), space);

  Result<Params> result =
      optimize_freely(problem.goal, objective, space.free_start(), method, options);
  // The way back from free coordinates rounds, so a point that never moved does not take it.
  result.x = result.iterations == 0 ? problem.start : space.natural(result.x);
  for (Snapshot<Params>& snapshot : result.history) {
    snapshot.x = space.natural(snapshot.x);
  }
  result.gradient = natural_gradient(problem, result.x);
  ++result.evaluations;
  if (result.converged() && has_pole_at_edge(problem, result)) {
    result.status = Status::diverged;
    result.reason =
        "the objective improves without bound toward the edge of a constraint; tighten the bound "
        "or add a penalty";
  }
  return result;
}

}  // namespace

Result<Params> optimize(const ParamsProblem& problem, const Method& method,
                        const Options& options) {
  return optimize_in_free_space(problem, method, options);
}

Result<Params> optimize(const ParamsProblem& problem, const Method& method,
                        const BatchOptions& options) {
  return optimize_in_free_space(problem, method, options);
}

}  // namespace switchback::detail
