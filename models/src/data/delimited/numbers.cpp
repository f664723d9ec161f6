#include "data/delimited/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "text/words.hpp"

namespace switchback::data {
namespace {

constexpr std::string_view digits = "0123456789";

/// What is out of range becomes 0 or infinity.
std::optional<double> parse_plain(std::string_view cell) {
  double value = 0;
  if (read_plain(cell, value)) {
    return value;
  }
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
  if (end != cell.end() || error != std::errc::result_out_of_range) {
    return std::nullopt;
  }
  const bool is_tiny = cell.contains("e-") || cell.contains("E-");
  return std::copysign(is_tiny ? 0 : HUGE_VAL, cell.starts_with('-') ? -1 : 1);
}

/// Uses up the first of `spellings` that `cell` starts with.
bool take(std::string_view& cell, std::initializer_list<std::string_view> spellings) {
  const auto* found = std::ranges::find_if(
      spellings, [&](std::string_view each) { return cell.starts_with(each); });
  cell.remove_prefix(found == spellings.end() ? 0 : found->size());
  return found != spellings.end();
}

std::string_view take_digits(std::string_view& cell) {
  const std::string_view run = cell.substr(0, cell.find_first_not_of(digits));
  cell.remove_prefix(run.size());
  return run;
}

/// With a sign of any kind, and groups of three digits.
std::optional<double> parse_written(std::string_view cell, char decimal) {
  std::string plain = take(cell, {"-", "\u2212"}) ? "-" : "";
  if (plain.empty()) {
    take(cell, {"+"});
  }
  const std::string_view first = take_digits(cell);
  plain += first;
  const bool may_have_groups = !first.empty() && first.size() <= 3 && first[0] != '0';
  while (may_have_groups &&
         take(cell, {decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F"})) {
    const std::string_view group = take_digits(cell);
    if (group.size() != 3) {
      return std::nullopt;
    }
    plain += group;
  }
  if (cell.starts_with(decimal)) {
    plain += '.';
    cell.remove_prefix(1);
  }
  return cell.contains('.') || cell.starts_with('-') ? std::nullopt
                                                     : parse_plain(plain.append(cell));
}

}  // namespace

std::optional<double> parse_number(std::string_view cell, const NumberStyle& style) {
  if (double value = 0; style.takes_plain() && read_plain(cell, value)) {
    return value;
  }
  const bool is_in_doubt =
      (style.doubts_points && cell.contains('.')) || (style.doubts_commas && cell.contains(','));
  return is_in_doubt && is_ambiguous(cell) ? std::nullopt : parse_written(cell, style.decimal);
}

bool is_any_number(std::string_view cell) {
  return parse_written(cell, '.') || parse_written(cell, ',');
}

bool is_ambiguous(std::string_view cell) {
  const std::optional<double> with_point = parse_written(cell, '.');
  const std::optional<double> with_comma = parse_written(cell, ',');
  return with_point && with_comma && with_point != with_comma;
}

bool is_missing(std::string_view cell, std::span<const std::string> more) {
  constexpr auto usual = std::to_array<std::string_view>(
      {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "?"});
  constexpr std::size_t longest = 4;
  return (cell.size() <= longest && std::ranges::contains(usual, text::lower_case(cell))) ||
         std::ranges::contains(more, cell);
}

}  // namespace switchback::data
