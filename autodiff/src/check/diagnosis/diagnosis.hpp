#pragma once

#include "check/diagnosis/evidence.hpp"
#include "check/witness/witness.hpp"

namespace switchback::check {

/// The mistake that fits a `failure`, and where it lies. A few of the wrong slopes are measured
/// again at a second point, where a pattern that fitted by chance no longer does.
Pattern diagnose(Witness& witness, const Examination& failure);

}  // namespace switchback::check
