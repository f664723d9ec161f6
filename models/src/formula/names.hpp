#pragma once

#include <switchback/tape/params.hpp>
#include <vector>

#include "formula/datum.hpp"
#include "formula/program.hpp"

namespace switchback::language {

/// The value of each of the program's names. Throws if one has none, or two.
std::vector<Datum> bind_names(const Program& program, const Params& point, const Params& data);

/// Advice for a name that may be a slip for a function or a constant, or nothing.
std::string advice_on_builtin(std::string_view name);

}  // namespace switchback::language
