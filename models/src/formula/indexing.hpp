#pragma once

#include <span>

#include "formula/datum.hpp"
#include "formula/program.hpp"

namespace switchback::language {

/// The part of `array` that `subscripts` name. `values` holds what they give, in order.
Tensor select_part(const Tensor& array, std::span<const Subscript> subscripts,
                   std::span<const Datum> values);

}  // namespace switchback::language
