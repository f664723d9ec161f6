#include <switchback/ops/arithmetic.hpp>
#include <switchback/optim/by_hand.hpp>
#include <switchback/tape/blocks.hpp>

namespace switchback::detail {

namespace {

bool ended_badly(Status status) {
  return status == Status::stalled || status == Status::diverged ||
         status == Status::non_finite_start || status == Status::wrong_gradient;
}

}  // namespace

void review_gradient(Subject subject, const Params& end, Summary& summary) {
  if (summary.status == Status::stopped) {
    return;
  }
  const Params start = std::exchange(subject.point, end);
  // Even `converged` rests on the gradient: fixed steps end wherever it vanishes.
  if (!ended_badly(summary.status) && looks_right(subject)) {
    return;
  }
  GradientCheck check = check_subject(subject);
  const bool is_named = check.verdict == Verdict::fail && check.mistake != Mistake::unknown;
  std::string_view place = "last point";
  // A run that went astray may have ended where nothing can be measured.
  if (!is_named && summary.iterations > 0 &&
      (check.verdict == Verdict::fail || !summary.converged())) {
    subject.point = start;
    if (GradientCheck at_start = check_subject(subject); at_start.verdict == Verdict::fail) {
      check = std::move(at_start);
      place = "start";
    }
  }
  if (check.verdict == Verdict::fail) {
    summary.status = Status::wrong_gradient;
    summary.reason = fmt::format("the gradient fails its check at the {}\n{}", place, check);
    summary.gradient_check = std::move(check);
  }
}

FlatResult never_started(const Problem& problem, const ShapeError& error) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  return {{.status = Status::wrong_gradient, .reason = error.what(), .value = nan},
          problem.start,
          std::vector<double>(problem.start.size(), nan)};
}

ParamsProblem params_problem(Problem problem, const Params& start) {
  const auto objective = [flat_objective = std::move(problem.objective)](const Params& point,
                                                                         const Tensor& rows) {
    Blocks constants = point.values();
    std::ranges::transform(constants, constants.begin(), [](const Tensor& x) { return detach(x); });
    const BlockLayout layout(constants);
    std::vector<double> x(layout.size());
    std::vector<double> gradient(layout.size());
    layout.flatten(constants, x);
    const double value = flat_objective(x, rows.elements<std::int64_t>(), gradient);
    const auto pullback = [slopes = layout.split(gradient)](const Blocks& adjoints,
                                                            const Blocks& /*results*/,
                                                            const Blocks& /*inputs*/) {
      Blocks parts = slopes;
      for (Tensor& part : parts) {
        part *= adjoints[0];
      }
      return parts;
    };
    return record_custom("with_gradient", point.values(), value, pullback);
  };
  return {objective, start, problem.goal, problem.examples};
}

}  // namespace switchback::detail
