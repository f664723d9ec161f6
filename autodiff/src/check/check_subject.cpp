// The checks of a gradient that is given as a function.
#include <cmath>
#include <numeric>
#include <random>
#include <switchback/check/subject.hpp>

#include "check/inquiry.hpp"
#include "check/witness/differences.hpp"
#include "check/witness/directions.hpp"
#include "check/witness/tape_witness.hpp"

namespace switchback::detail {

namespace {

using check::Vector;
using check::View;

bool block_looks_right(check::Probe& probe, const BlockLayout::Block& block, View gradient) {
  gradient = gradient.subspan(block.offset, block.size);
  const check::Directions directions(probe.x().subspan(block.offset, block.size), gradient);
  std::mt19937 random;  // NOLINT(bugprone-random-generator-seed): a check must be repeatable
  const Vector moves = directions.draw(0, random);
  const double claimed = std::inner_product(moves.begin(), moves.end(), gradient.begin(), 0.0);
  // Never relative to a tiny x, where the differences could hide anything.
  const double position = directions.position();
  const check::Estimate estimate =
      check::glance(probe.along({block.offset, moves, position}),
                    check::usual_step(block.dtype) * std::max(position, 1.0));
  const bool is_informative = estimate.error <= 1e-3 * estimate.change;
  return is_informative &&
         std::abs(estimate.slope - claimed) <= 10 * estimate.error + 1e-6 * estimate.change;
}

}  // namespace

GradientCheck check_subject(const Subject& subject, const CheckOptions& options) {
  check::Differences witness(subject);
  return check::hold_inquiry(witness, "gradient", subject.point, options);
}

bool looks_right(const Subject& subject) {
  const check::Layout inputs(subject.point);
  const Vector x = inputs.flat(subject.point);
  bool agrees = false;
  check::stays_in_domain([&] {
    const double value = subject.value(x);
    Vector gradient(x.size());
    subject.gradient(x, gradient);
    check::Probe probe(check::as_outputs(subject.value), inputs, x, {&value, 1});
    agrees = std::ranges::all_of(inputs.blocks(), [&](const BlockLayout::Block& block) {
      return block.size == 0 || block_looks_right(probe, block, gradient);
    });
  });
  return agrees;
}

GradientCheck compare_with_tape(const TapeObjective& objective, const FlatGradient& gradient,
                                const Params& point, const CheckOptions& options) {
  check::TapeWitness witness(objective, point, gradient);
  return check::hold_inquiry(witness, "gradient", point, options);
}

}  // namespace switchback::detail
