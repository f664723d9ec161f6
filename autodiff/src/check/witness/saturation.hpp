#pragma once

#include "check/witness/witness.hpp"

namespace switchback::check {

/// Where f levels off, a right formula such as 1 - tanh^2 cancels to a few digits, or to none. So a
/// failed slope becomes undecided if it is right nearer to zero, and is so much steeper there that
/// its rounding explains the error.
void doubt_saturated_slopes(Witness& witness, Examination& examination);

}  // namespace switchback::check
