#include "objective/objective.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <switchback/error.hpp>
#include <switchback/tape/recording.hpp>

namespace switchback::detail {

namespace {

void make_undefined(Sample& sample) {
  sample.value = std::numeric_limits<double>::quiet_NaN();
  std::ranges::fill(sample.gradient, sample.value);
}

std::vector<bool> float32_elements(const Params& point) {
  std::vector<bool> float32;
  for (const auto& [name, value] : point) {
    float32.resize(float32.size() + value.size(), value.dtype() == DType::float32);
  }
  return float32;
}

}  // namespace

Objective::Objective(FlatObjective function, std::vector<bool> float32)
    : function_(std::move(function)),
      float32_(std::move(float32)),
      has_float32_(std::ranges::contains(float32_, true)) {}

Objective::Objective(const Problem& problem, const Bounds& bounds, const Penalty& penalty,
                     Budget budget)
    : Objective(flat_objective(problem), float32_elements(problem.start)) {
  goal_ = problem.goal;
  examples_ = problem.examples;
  walls_ = Walls(bounds, penalty.l1, problem.start);
  l2_ = penalty_weights(penalty.l2, problem.start, "Penalty: l2");
  budget_ = budget;
}

void Objective::require_budget() const {
  if (std::optional<Stop> stop = check_budget()) {
    throw BudgetSpent{std::move(*stop)};
  }
}

void Objective::evaluate(Sample& sample) {
  require_budget();
  evaluate(sample, all_rows());
}

void Objective::evaluate(Sample& sample, Rows rows) {
  if (!call(sample, rows)) {
    make_undefined(sample);
  }
  add_penalty(sample);
}

void Objective::evaluate_in_batches(Sample& sample, std::size_t batch_size) {
  if (examples_ <= batch_size) {
    evaluate(sample, all_rows());
    return;
  }
  double value = 0;
  Vector gradient(sample.x.size());
  for (Rows left = all_rows(); !left.empty() && std::isfinite(value);) {
    const Rows rows = left.first(std::min(batch_size, left.size()));
    left = left.subspan(rows.size());
    if (!call(sample, rows)) {
      make_undefined(sample);
    }
    const double share = static_cast<double>(rows.size()) / static_cast<double>(examples_);
    value += share * sample.value;
    add_scaled(gradient, share, sample.gradient, gradient);
  }
  sample.value = value;
  sample.gradient = std::move(gradient);
  add_penalty(sample);
}

bool Objective::call(Sample& sample, Rows rows) {
  domain_error_.clear();
  sample.unbounded = !representable(sample.x);
  if (sample.unbounded) {
    return false;
  }
  ++evaluations_;
  try {
    sample.value = sign() * function_(sample.x, rows, sample.gradient);
  } catch (const DomainError& error) {
    domain_error_ = error.what();
    return false;
  }
  if (goal_ == Goal::maximum) {
    scale(-1, sample.gradient, sample.gradient);
  }
  sample.unbounded = sample.value == -std::numeric_limits<double>::infinity();
  return true;
}

void Objective::add_penalty(Sample& sample) const {
  double penalty = 0;
  for (std::size_t i = 0; i < l2_.size(); ++i) {
    const double slope = l2_[i] * sample.x[i];
    sample.gradient[i] += slope;
    penalty += slope * sample.x[i] / 2;
  }
  sample.value += penalty;
  if (walls_.exist()) {
    walls_.apply(sample);
  } else {
    sample.walled_gradient.clear();  // which a checkpoint may have brought
  }
  sample.largest_gradient = largest(sample.slopes());
}

std::string Objective::fault(const Sample& sample) const {
  if (!domain_error_.empty()) {
    return fmt::format("the objective is not defined ({})", domain_error_);
  }
  if (!representable(sample.x)) {
    return "x is not finite";
  }
  if (std::isnan(sample.value)) {
    return "the value is NaN";
  }
  if (std::isinf(sample.value)) {
    return fmt::format("the value is {}", sign() * sample.value);
  }
  const View slopes = sample.slopes();
  const auto bad = std::ranges::find_if(slopes, [](double g) { return !std::isfinite(g); });
  return fmt::format("element {} of the gradient is not finite", bad - slopes.begin());
}

bool Objective::representable(View x) const {
  constexpr double float_limit = std::numeric_limits<float>::max();
  const double size = largest(x);
  for (std::size_t i = 0; has_float32_ && size > float_limit && i < x.size(); ++i) {
    if (float32_[i] && std::abs(x[i]) > float_limit) {
      return false;
    }
  }
  return !std::isnan(size);
}

Rows Objective::all_rows() {
  if (all_rows_.size() != examples_) {
    all_rows_.resize(examples_);
    std::ranges::iota(all_rows_, std::int64_t{0});
  }
  return all_rows_;
}

FlatObjective flat_objective(const Problem& problem) {
  if (problem.objective) {
    return problem.objective;
  }
  return [recorded = problem.recorded, layout = BlockLayout(problem.start.values())](
             View x, Rows rows, std::span<double> gradient) {
    Recording recording;
    const Tensor result = recorded(recording.watch(layout.split(x)), rows);
    const Derivatives found = recording.differentiate(result, Wanted::value_and_gradients);
    layout.flatten(found.gradients, gradient);
    return found.value.item();
  };
}

Vector flatten(const Params& point) {
  const Blocks blocks = point.values();
  const BlockLayout layout(blocks);
  Vector x = make_vector(layout.size());
  layout.flatten(blocks, x);
  return x;
}

}  // namespace switchback::detail
