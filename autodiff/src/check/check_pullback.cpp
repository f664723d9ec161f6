#include <fmt/format.h>

#include <switchback/check/check_pullback.hpp>
#include <switchback/check/subject.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/random.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/tape/flat.hpp>

#include "check/witness/witness.hpp"

namespace switchback::detail {

namespace {

/// Objectives that put an op to use, over its floating-point inputs.
class Uses {
 public:
  Uses(const BlockFunction& op, const Blocks& inputs) : op_(op), inputs_(inputs) {
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      if (is_floating(inputs[k].dtype())) {
        point_.add(name_of(k), inputs[k]);
      }
    }
    if (point_.size() == 0) {
      throw Error(
          "check_pullback: all the inputs are integers, which have no slopes. Write 2.0 for 2.");
    }
  }

  [[nodiscard]] const Params& point() const { return point_; }

  /// The sum of the results, each with a weight of either sign that is neither 0 nor 1.
  [[nodiscard]] Tensor weighted(const Params& point, std::uint64_t seed) const {
    const Tensor result = apply(point);
    const Tensor uniform = Random(seed).uniform(result.shape(), result.dtype()) - 0.25;
    return sum(result * (uniform + where(uniform < 0, -1.5, 1.5)));
  }

  /// A pullback that reuses a buffer, or reads what the latest call left, goes wrong here.
  [[nodiscard]] Tensor twice(const Params& point) const {
    Tensor both = weighted(point, 0) + 0.3 * weighted(point, 1);
    Blocks elsewhere = point.values();
    for (Tensor& input : elsewhere) {
      input = 0.9 * detach(input) + 0.01;
    }
    check::stays_in_domain([&] { static_cast<void>(apply(point.with_values(elsewhere))); }, true);
    return both;
  }

  [[nodiscard]] bool ignores_adjoint() const {
    const check::Vector gradient = gradient_with(0);
    const auto is_zero = [](double slope) { return slope == 0; };
    return gradient == gradient_with(1) && !std::ranges::all_of(gradient, is_zero);
  }

 private:
  static std::string name_of(std::size_t k) { return fmt::format("input{}", k + 1); }

  [[nodiscard]] Tensor apply(const Params& point) const {
    Blocks inputs = inputs_;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      if (is_floating(inputs[k].dtype())) {
        inputs[k] = point[name_of(k)];
      }
    }
    return op_(std::move(inputs));
  }

  [[nodiscard]] check::Vector gradient_with(std::uint64_t seed) const {
    const Params gradient =
        grad([&](const Params& point) { return weighted(point, seed); }, point_);
    return Flat<Params>(gradient).start();
  }

  const BlockFunction& op_;
  const Blocks& inputs_;
  Params point_;
};

}  // namespace

GradientCheck check_pullback(const BlockFunction& op, const Blocks& inputs) {
  const Uses uses(op, inputs);
  GradientCheck once =
      check_tape([&](const Params& point) { return uses.weighted(point, 0); }, uses.point());
  if (once.verdict == Verdict::fail) {
    if (uses.ignores_adjoint()) {
      once.mistake = Mistake::adjoint;
      once.diagnosis = "the pullback ignores its adjoint. Multiply by it, as the chain rule does.";
    }
    return once;
  }
  GradientCheck twice =
      check_tape([&](const Params& point) { return uses.twice(point); }, uses.point());
  twice.evaluations = once.evaluations += twice.evaluations;
  if (twice.verdict != Verdict::fail) {
    return once;
  }
  twice.mistake = Mistake::state;
  twice.diagnosis =
      "the pullback goes wrong only when the op is used twice. It may overwrite a buffer that it "
      "has returned, or read what another call left behind.";
  return twice;
}

}  // namespace switchback::detail
