#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <switchback/formula/text.hpp>
#include <vector>

#include "formula/syntax/utf8.hpp"

namespace switchback {
namespace {

std::u32string lower_case(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) {
    const auto [code, bytes] = language::first_character(text);
    codes += code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code;
    text.remove_prefix(bytes);
  }
  return codes;
}

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(const std::u32string& a, const std::u32string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({replaced, above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string_view> nearest_name(std::string_view typed,
                                             std::span<const std::string_view> known) {
  constexpr std::size_t longest_typed_by_hand = 100;
  if (typed.size() > longest_typed_by_hand) {
    return std::nullopt;
  }
  const std::u32string word = lower_case(typed);
  std::optional<std::string_view> nearest;
  std::size_t too_far = std::max<std::size_t>(word.size() / 3, 1) + 1;
  for (const std::string_view name : known) {
    const std::u32string other = lower_case(name);
    const std::size_t distance = edit_distance(word, other);
    const bool shares_something = distance < std::max(word.size(), other.size());
    if (distance < too_far && shares_something) {
      nearest = name;
      too_far = distance;
    }
  }
  return nearest;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const auto [code, bytes] = language::first_character(text);
    if (code == language::invalid_character) {
      ++width;
    } else if (!language::has_no_width(code)) {
      // fmt knows which characters are wide: those need no padding to fill two columns.
      width += fmt::formatted_size("{:2}", text.substr(0, bytes)) == bytes ? 2 : 1;
    }
    text.remove_prefix(bytes);
  }
  return width;
}

}  // namespace switchback
