#pragma once

#include <span>
#include <switchback/tape/recording.hpp>

#include "tape/tape.hpp"

namespace switchback::detail {

/// The gradient of `result` with respect to the `variables` of the innermost recording, which began
/// at `first_sequence`. They stay on the tape if they depend on an outer recording.
std::vector<Tensor> reverse_sweep(Tape& tape, std::uint64_t first_sequence,
                                  std::span<const Tensor> variables, Node& result, Wanted wanted);

}  // namespace switchback::detail
