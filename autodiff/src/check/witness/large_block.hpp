#pragma once

#include <string>

#include "check/witness/findings.hpp"
#include "check/witness/probe.hpp"

namespace switchback::check {

/// Judges one block of a gradient along random directions and, if one fails, looks for components
/// that are wrong. Returns a line on what errors the directions would have shown.
std::string judge_large_block(Probe& probe, const Layout& inputs, std::size_t block, View gradient,
                              Findings& findings);

}  // namespace switchback::check
