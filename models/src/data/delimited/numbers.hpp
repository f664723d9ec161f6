// Numbers and missing values as people write them in cells.
#pragma once

#include <charconv>
#include <cmath>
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

  [[nodiscard]] bool takes_plain() const { return decimal == '.' && !doubts_points; }
};

/// Whether the cell is a number as C writes it. Most of a large file's time goes here, and an
/// optional would double that.
inline bool read_plain(std::string_view cell, double& value) {
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
  return end == cell.end() && error == std::errc() && !std::isnan(value);
}

/// Nothing if the cell is not a number in this style, or if it could be either of two.
std::optional<double> parse_number(std::string_view cell, const NumberStyle& style);

/// Whether it is a number with either decimal mark.
bool is_any_number(std::string_view cell);

/// Whether it is a different number with each, as 1,234 is.
bool is_ambiguous(std::string_view cell);

bool is_missing(std::string_view cell, std::span<const std::string> more = {});

}  // namespace switchback::data
