// Numbers and missing values as people write them in cells.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace switchback::data {

struct NumberStyle {
  char decimal = '.';
  /// Whether a point, and a comma, might part thousands as well as decimals in this file.
  bool doubts_points = false;
  bool doubts_commas = false;
};

/// Nothing if the cell is not a number in this style, or if it could be either of two.
std::optional<double> parse_number(std::string_view cell, const NumberStyle& style);

/// Whether it is a number with either decimal mark.
bool is_any_number(std::string_view cell);

/// Whether it is a different number with each, as 1,234 is.
bool is_ambiguous(std::string_view cell);

bool is_missing(std::string_view cell, std::span<const std::string> more = {});

}  // namespace switchback::data
