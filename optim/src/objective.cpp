#include "objective.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <switchback/error.hpp>

namespace switchback::detail {

namespace {

void make_undefined(Sample& sample) {
  sample.value = std::numeric_limits<double>::quiet_NaN();
  sample.largest_gradient = sample.value;
  std::ranges::fill(sample.gradient, sample.value);
}

}  // namespace

Objective::Objective(const Problem& problem) : problem_(problem), float32_(problem.start.size()) {
  for (const auto& [first, last] : problem.float32) {
    std::fill_n(float32_.begin() + static_cast<std::ptrdiff_t>(first), last - first, true);
  }
}

void Objective::evaluate(Sample& sample) {
  evaluate(sample, all_rows());
}

void Objective::evaluate(Sample& sample, Rows rows) {
  domain_error_.clear();
  sample.unbounded = !representable(sample.x);
  if (sample.unbounded) {
    make_undefined(sample);
    return;
  }
  ++evaluations_;
  try {
    sample.value = sign() * problem_.objective(sample.x, rows, sample.gradient);
  } catch (const DomainError& error) {
    domain_error_ = error.what();
    make_undefined(sample);
    return;
  }
  if (problem_.goal == Goal::maximum) {
    scale(-1, sample.gradient, sample.gradient);
  }
  sample.largest_gradient = largest(sample.gradient);
  sample.unbounded = sample.value == -std::numeric_limits<double>::infinity();
}

void Objective::evaluate_in_batches(Sample& sample, std::size_t batch_size) {
  double value = 0;
  Vector gradient(sample.x.size());
  for (Rows left = all_rows(); !left.empty();) {
    const Rows rows = left.first(std::min(batch_size, left.size()));
    left = left.subspan(rows.size());
    evaluate(sample, rows);
    if (!sample.finite()) {
      return;
    }
    const double share = static_cast<double>(rows.size()) / static_cast<double>(problem_.examples);
    value += share * sample.value;
    add_scaled(gradient, share, sample.gradient, gradient);
  }
  sample.value = value;
  sample.gradient = std::move(gradient);
  sample.largest_gradient = largest(sample.gradient);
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
  const auto bad =
      std::ranges::find_if(sample.gradient, [](double g) { return !std::isfinite(g); });
  return fmt::format("element {} of the gradient is not finite", bad - sample.gradient.begin());
}

bool Objective::representable(View x) const {
  constexpr double float_limit = std::numeric_limits<float>::max();
  const double size = largest(x);
  if (size <= float_limit) {
    return true;
  }
  return !std::isnan(size) && std::ranges::all_of(problem_.float32, [&](IndexRange range) {
    return largest(x.subspan(range.first, range.last - range.first)) <= float_limit;
  });
}

Rows Objective::all_rows() {
  if (all_rows_.size() != problem_.examples) {
    all_rows_.resize(problem_.examples);
    std::iota(all_rows_.begin(), all_rows_.end(), std::int64_t{0});
  }
  return all_rows_;
}

}  // namespace switchback::detail
