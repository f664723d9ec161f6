#include "tape/scalar_replay.hpp"

#include <cmath>

#include "tape/scalar_sweep.hpp"

namespace switchback::detail {
namespace {

constexpr std::uint32_t level = 1;

std::optional<Blocks> if_finite(Blocks blocks) {
  const auto is_finite = [](const Tensor& block) {
    return std::ranges::all_of(block.elements<double>(), [](double x) { return std::isfinite(x); });
  };
  return std::ranges::all_of(blocks, is_finite) ? std::optional(std::move(blocks)) : std::nullopt;
}

/// How the slopes of each record change along the direction whose `tangents` are known.
class SlopeTangents {
 public:
  SlopeTangents(std::span<const double> tangents, std::span<const ScalarTape::Slopes> recorded)
      : tangents_(tangents), recorded_(recorded) {}

  /// Records must be asked for from last to first.
  std::array<double, 2> of(const ScalarRecord& record, std::uint32_t index) {
    const auto tangent = [&](std::uint32_t other) { return other == index ? 0 : tangents_[other]; };
    const auto [a, b] = record.slopes;
    if (record.is_product()) {
      return {tangent(record.operand(1)), tangent(record.operand(0))};
    }
    if (record.is_quotient()) {  // of u / v: a = 1 / v and b = -u / v^2
      const double relative = a * tangent(record.operand(1));
      return {-a * relative, -a * (a * tangent(record.operand(0))) - 2 * b * relative};
    }
    while (!recorded_.empty() && recorded_.back().record > index) {
      recorded_ = recorded_.first(recorded_.size() - 1);
    }
    if (!recorded_.empty() && recorded_.back().record == index) {
      return {tangent(recorded_.back().slopes[0]), tangent(recorded_.back().slopes[1])};
    }
    return {0, 0};
  }

 private:
  std::span<const double> tangents_;
  std::span<const ScalarTape::Slopes> recorded_;
};

}  // namespace

ScalarReplay::ScalarReplay(const BlockFunction& function, const Blocks& x, Order order) {
  const bool is_outermost = tape_.depth() == level;
  if (is_outermost && order == Order::second) {
    scalar_cursor.records_slopes = true;  // until the recording ends
  }
  variables_ = recording_.watch(x);
  outputs_ = function(variables_);
  applies_ = is_outermost && holds_scalars_alone();
}

bool ScalarReplay::holds_scalars_alone() const {
  const std::vector<Barrier>& barriers = tape_.barriers();
  const auto is_of_variable = [](const ScalarTape::Read& read) {
    return node_of(read.source).variable != 0;
  };
  return barriers.size() == 1 && !barriers[0].scalars.empty() &&
         &node_of(barriers[0].results[0]) == &node_of(outputs_) &&
         std::ranges::all_of(scalars_.reads(), is_of_variable);
}

template <class AdjointOf>
Blocks ScalarReplay::gather_adjoints(AdjointOf adjoint_of) const {
  Blocks blocks;
  std::vector<std::span<double>> totals;
  for (const Tensor& variable : variables_) {
    blocks.push_back(Tensor::generate<double>(variable.shape(), [&](std::span<double> elements) {
      std::ranges::fill(totals.emplace_back(elements), 0);
    }));
  }
  for (const ScalarTape::Read& read : scalars_.reads()) {
    const std::span<double> total = totals[node_of(read.source).variable - 1];
    for (std::size_t i = 0; i < read.count; ++i) {
      total[read.first_element + i] += adjoint_of(ScalarAccess::make(0, read.first_id + i));
    }
  }
  return blocks;
}

Blocks ScalarReplay::row(std::size_t output) const {
  NumericScalarSweep sweep(tape_);
  sweep.add(tape_.barriers()[0].scalars[output], {1});
  sweep.run_back_to(nullptr);
  return gather_adjoints(
      [&](Scalar x) { return sweep.adjoint(x).value_or(ScalarAdjoint()).value.item(); });
}

void ScalarReplay::sweep_forward(const Blocks& direction, std::span<double> tangents) const {
  for (const ScalarTape::Read& read : scalars_.reads()) {
    const Tensor& block = direction[node_of(read.source).variable - 1];
    std::ranges::copy(
        block.elements<double>().subspan(read.first_element, read.count),
        tangents.begin() + scalars_.place(ScalarAccess::make(0, read.first_id)).index);
  }
  const ScalarRecord* records = scalars_.records(level);
  for (std::size_t index = 0; index < tangents.size(); ++index) {
    const ScalarRecord& record = records[index];
    tangents[index] += record.slopes[0] * tangents[record.operand(0)] +
                       record.slopes[1] * tangents[record.operand(1)];
  }
}

std::optional<Blocks> ScalarReplay::jvp(const Blocks& direction) const {
  std::vector<double>& tangents = scalars_.adjoints(level);
  tangents.assign(scalars_.count(level), 0);
  sweep_forward(direction, tangents);
  const auto tangent_of = [&](Scalar y) {
    const ScalarPlace place = scalars_.place(y);
    return place.level == 0 ? 0 : tangents[place.index];
  };
  return if_finite({Tensor::generate<double>(outputs_.shape(), [&](std::span<double> elements) {
    std::ranges::transform(tape_.barriers()[0].scalars, elements.begin(), tangent_of);
  })});
}

/// Each adjoint g has a tangent too, and passes (g s)' = g' s + g s' along a slope s.
std::optional<Blocks> ScalarReplay::hvp(const Blocks& direction) const {
  const std::size_t count = scalars_.count(level);
  std::vector<double>& memory = scalars_.adjoints(level);
  memory.assign(3 * count, unused_adjoint);
  const std::span<double> tangents = std::span(memory).first(count);
  const std::span<double> pairs = std::span(memory).subspan(count);
  sweep_forward(direction, tangents);

  SlopeTangents slope_tangents(tangents, scalars_.recorded_slopes());
  const ScalarRecord* records = scalars_.records(level);
  pairs[std::size_t{2} * scalars_.place(tape_.barriers()[0].scalars[0]).index] = 1;
  for (std::size_t index = count; index-- > 0;) {
    const double adjoint = pairs[2 * index];
    const double adjoint_tangent = pairs[2 * index + 1];
    if (is_unused(adjoint)) {
      continue;
    }
    const ScalarRecord& record = records[index];
    const auto changes = slope_tangents.of(record, static_cast<std::uint32_t>(index));
    for (std::size_t side = 0; side < 2; ++side) {
      const std::size_t pair = std::size_t{2} * record.operand(side);
      pairs[pair] += adjoint * record.slopes[side] + 0.0;
      pairs[pair + 1] += adjoint_tangent * record.slopes[side] + adjoint * changes[side];
    }
  }
  return if_finite(gather_adjoints(
      [&](Scalar x) { return pairs[std::size_t{2} * scalars_.place(x).index + 1]; }));
}

}  // namespace switchback::detail
