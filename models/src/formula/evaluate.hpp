#pragma once

#include <span>

#include "formula/datum.hpp"
#include "formula/program.hpp"

namespace switchback::language {

/// Runs the steps with one of `values` for each name. An op's error gains a caret into `source`.
Datum evaluate(const Source& source, const Expression& expression, std::span<const Datum> values);

}  // namespace switchback::language
