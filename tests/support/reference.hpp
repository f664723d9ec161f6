// Holding the fused engine against the one that runs each operation whole.
#pragma once

#include "support/tensors.hpp"

namespace support {

template <class Objective>
Verdict matches_reference(const Objective& objective, const Params& start, double tolerance) {
  const auto fused = sb::value_and_grad(objective, start);
  const sb::EngineScope scope(sb::Engine::reference);
  const auto reference = sb::value_and_grad(objective, start);
  if (!std::isfinite(reference.value)) {
    return failure("the reference is not finite, so the comparison would prove nothing");
  }
  Verdict verdict = near(fused.value, reference.value, tolerance, 1);
  for (const auto& [name, want] : reference.gradient) {
    // Where terms cancel, rounding is relative to them: they are about 1 / size.
    const double scale = std::max(amax(abs(want)).item(), 0.1 / static_cast<double>(want.size()));
    verdict = verdict ? near(fused.gradient[name], want, tolerance, scale) : verdict;
  }
  return verdict;
}

}  // namespace support
