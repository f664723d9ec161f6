#include "check/witness/differences.hpp"

#include <utility>

#include "check/witness/findings.hpp"
#include "check/witness/large_block.hpp"

namespace switchback::check {

namespace {

/// In a large point, a block of this size costs about as much by components as by directions.
constexpr std::size_t small_block = 12;

}  // namespace

Differences::Differences(const detail::Subject& subject)
    : Witness(Layout(subject.point), Layout(subject.point), subject.gradient),
      function_(as_outputs(subject.value)) {}

Differences::Differences(Layout inputs, Layout slopes, Outputs function, Claims claims)
    : Witness(std::move(inputs), std::move(slopes), std::move(claims)),
      function_(std::move(function)),
      outputs_(this->slopes().blocks()[0].shape[0]) {}

void Differences::judge_slopes(Examination& examination, View values, Indices only) {
  const auto counted = [this](View x, std::span<double> outputs) { evaluate(x, outputs); };
  Probe probe(counted, inputs(), examination.x, values);
  Findings findings(outputs_, inputs().size());
  const std::vector<std::size_t> all = only.empty() ? single_slopes() : std::vector<std::size_t>();
  bool is_confirmed = !only.empty();
  for (const std::size_t index : only.empty() ? Indices(all) : only) {
    const std::size_t output = index / inputs().size();
    const Claim claim{.slope = examination.claimed[index],
                      .known_noise = findings.known_noise(output)};
    Finding finding = probe.judge_component(index % inputs().size(), output, claim);
    // The first trouble may be that f is random, which would make each slope cost a whole ladder.
    if (finding.check.verdict != Verdict::pass && !std::exchange(is_confirmed, true) &&
        !confirm_steady(examination, values)) {
      return;
    }
    findings.add(index, output, std::move(finding));
  }
  for (std::size_t block = 0; only.empty() && block < inputs().blocks().size(); ++block) {
    if (takes_directions(inputs().blocks()[block])) {
      examination.coverage +=
          judge_large_block(probe, inputs(), block, examination.claimed, findings);
    }
  }
  findings.move_into(examination);
}

std::vector<std::size_t> Differences::single_slopes() const {
  std::vector<std::size_t> indices;
  for (const BlockLayout::Block& block : inputs().blocks()) {
    const std::size_t end = takes_directions(block) ? 0 : block.offset + block.size;
    for (std::size_t input = block.offset; input < end; ++input) {
      for (std::size_t output = 0; output < outputs_; ++output) {
        indices.push_back(output * inputs().size() + input);
      }
    }
  }
  return indices;
}

bool Differences::takes_directions(const BlockLayout::Block& block) const {
  return outputs_ == 1 && inputs().size() > most_components && block.size > small_block;
}

Outputs as_outputs(const detail::FlatValue& value) {
  return [&value](View x, std::span<double> outputs) { outputs[0] = value(x); };
}

}  // namespace switchback::check
