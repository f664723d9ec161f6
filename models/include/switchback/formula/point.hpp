#pragma once

#include <cstddef>
#include <string_view>
#include <switchback/formula/error.hpp>
#include <switchback/tape/params.hpp>

namespace switchback {

inline constexpr std::size_t max_point_names = 10'000;

/// Reads "x=1,v=[1,2]" as float64 blocks. Each value is a formula without names, such as `pi/4`.
/// Throws FormulaError.
Params parse_point(std::string_view text);

}  // namespace switchback
