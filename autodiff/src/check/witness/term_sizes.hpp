#pragma once

#include <cstddef>
#include <functional>

#include "check/layout.hpp"

namespace switchback::check {

struct TermSizes {
  Vector sizes;  ///< of the terms that were summed into each slope, however they cancelled
  double count;  ///< about how many terms a slope has
};

/// `record` differentiates on this thread's tape, and without interference gives `gradient`. Each
/// adjoint is shaken by a small random factor: a slope then moves by the size of its terms.
TermSizes measure_terms(const std::function<Vector()>& record, View gradient);

}  // namespace switchback::check
