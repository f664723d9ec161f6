#include "driver/gradient_review.hpp"

#include <numeric>
#include <switchback/check/subject.hpp>

#include "objective/objective.hpp"

namespace switchback::detail {

namespace {

bool ended_badly(Status status) {
  return status != Status::converged && status != Status::budget_spent && status != Status::stopped;
}

/// The run's bounds, or else those of its constraints.
Bounds bounds_in_force(const Params& start, const Bounds& bounds) {
  if (!start.has_constraints()) {
    return bounds;
  }
  Params lower;
  Params upper;
  for (const auto& [name, value] : start) {
    lower.add(name, start.constraint(name).lower);
    upper.add(name, start.constraint(name).upper);
  }
  return {lower, upper};
}

class Review {
 public:
  Review(const Problem& problem, const Bounds& bounds, std::size_t batch_size)
      : problem_(problem),
        walls_(bounds_in_force(problem.start, bounds), {}, problem.start),
        rows_(std::min(problem.examples, batch_size)) {
    std::ranges::iota(rows_, std::int64_t{0});
  }

  [[nodiscard]] Subject at(Vector x) const {
    walls_.shrink(0, x);
    const auto value = [this](View y) {
      return is_allowed(y) ? problem_.value(y, rows_) : std::nan("");
    };
    const auto gradient = [this](View y, std::span<double> slopes) {
      problem_.objective(y, rows_, slopes);
    };
    return {problem_.start.with_values(BlockLayout(problem_.start.values()).split(x)), value,
            gradient};
  }

  /// Moves the point a little way off its bounds, so that a direction can be tried both ways.
  [[nodiscard]] Vector inside(Vector x) const {
    for (std::size_t i = 0; walls_.exist() && i < x.size(); ++i) {
      const auto [low, high] = walls_.bounds(i);
      const double margin = std::min(0.02 * std::max(std::abs(x[i]), 1.0), (high - low) / 2);
      x[i] = std::min(std::max(x[i], low + margin), high - margin);
    }
    return x;
  }

 private:
  [[nodiscard]] bool is_allowed(View x) const {
    for (std::size_t i = 0; walls_.exist() && i < x.size(); ++i) {
      if (x[i] < walls_.bounds(i).low || x[i] > walls_.bounds(i).high) {
        return false;
      }
    }
    return true;
  }

  const Problem& problem_;
  Walls walls_;
  std::vector<std::int64_t> rows_;
};

}  // namespace

void review_gradient(const Problem& problem, const Bounds& bounds, std::size_t batch_size,
                     FlatResult& result) {
  if (!problem.value) {
    return;
  }
  const Review review(problem, bounds, batch_size);
  // Even `converged` rests on the gradient: fixed steps end wherever it vanishes.
  if (!ended_badly(result.status) && looks_right(review.at(review.inside(result.x)))) {
    return;
  }
  GradientCheck check = check_subject(review.at(result.x));
  const bool has_failed = check.verdict == Verdict::fail;
  std::string_view place = "last point";
  // A run that went astray may have ended where little can be measured.
  if (result.iterations > 0 &&
      (has_failed ? check.mistake == Mistake::unknown : !result.converged())) {
    GradientCheck at_start = check_subject(review.at(flatten(problem.start)));
    if (at_start.verdict == Verdict::fail) {
      check = std::move(at_start);
      place = "start";
    }
  }
  if (check.verdict == Verdict::fail) {
    result.status = Status::wrong_gradient;
    result.reason = fmt::format("the gradient fails its check at the {}\n{}", place, check);
    result.gradient_check = std::move(check);
  }
}

}  // namespace switchback::detail
