#include "check/witness/saturation.hpp"

#include <algorithm>
#include <cmath>
#include <exception>

#include "check/slope/ladder.hpp"

namespace switchback::check {

namespace {

constexpr double shrinkage = 1024;
constexpr double roundings = 64;
constexpr double least_growth = 100;

Vector shrunk(Vector x) {
  for (double& element : x) {
    element /= shrinkage;
  }
  return x;
}

bool has_failed(const Observation& observation) {
  return observation.check.verdict == Verdict::fail;
}

/// The failed slopes that rounding would explain, if they were right at `inner`.
std::vector<std::size_t> find_candidates(Witness& witness, const Examination& examination,
                                         const Vector& inner) {
  const Vector claimed = witness.glance_at(inner);
  const Vector innermost = witness.glance_at(shrunk(inner));
  std::vector<std::size_t> indices;
  if (claimed.empty() || innermost.empty()) {
    return indices;
  }
  for (const Observation& observation : examination.components) {
    const SlopeCheck& check = observation.check;
    const double steep = std::abs(claimed[observation.index]);
    const DType dtype = witness.inputs().block_at(observation.index % inner.size()).dtype;
    // Near a pole, the slope says nothing of the terms at x.
    const bool is_bounded = std::abs(innermost[observation.index]) < 2 * steep;
    if (has_failed(observation) && is_bounded && least_growth * std::abs(check.measured) < steep &&
        std::abs(check.claimed - check.measured) <= roundings * epsilon(dtype) * steep) {
      indices.push_back(observation.index);
    }
  }
  return indices;
}

/// The candidates, as they are judged nearer to zero.
std::vector<Observation> judge_further_in(Witness& witness, const Examination& examination) {
  const Vector inner = shrunk(examination.x);
  try {
    const std::vector<std::size_t> indices = find_candidates(witness, examination, inner);
    return indices.empty() ? std::vector<Observation>()
                           : witness.examine(inner, indices).components;
  } catch (const std::exception&) {
    return {};  // the caller never asked for this point, and the verdict stands without it
  }
}

}  // namespace

void doubt_saturated_slopes(Witness& witness, Examination& examination) {
  if (!examination.obstacle.empty() || std::ranges::none_of(examination.components, has_failed)) {
    return;
  }
  for (const Observation& inner : judge_further_in(witness, examination)) {
    if (inner.check.verdict == Verdict::pass) {
      SlopeCheck& check =
          std::ranges::lower_bound(examination.components, inner.index, {}, &Observation::index)
              ->check;
      check.verdict = Verdict::undecided;
      check.doubt =
          "f has levelled off, and the slope is off by no more than it is rounded where f is "
          "steep. "
          "Look for terms that cancel, as in 1 - tanh^2, or try a point nearer to zero";
    }
  }
}

}  // namespace switchback::check
