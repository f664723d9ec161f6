#include "formula/syntax/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <switchback/formula/formula.hpp>
#include <switchback/formula/text.hpp>

#include "formula/syntax/utf8.hpp"

namespace switchback::language {
namespace {

/// With its indent and two ellipses, an excerpt fits 80 columns.
constexpr std::size_t excerpt_length = 70;
constexpr std::string_view ellipsis = "...";

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) {
    text.remove_prefix(first_character(text).bytes);
  }
  return count;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t bytes = 0;
  for (; count > 0 && bytes < text.size(); --count) {
    bytes += first_character(text.substr(bytes)).bytes;
  }
  return text.substr(0, bytes);
}

/// A tab becomes one space, so that the caret does not depend on a terminal's tab stops.
std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (is_space(code)) {
      result += ' ';
    } else {
      result += is_printable(code) ? text.substr(0, bytes) : "?";
    }
    text.remove_prefix(bytes);
  }
  return result;
}

std::string keep_start(std::string_view text, std::size_t count) {
  const std::string_view kept = first_characters(text, count);
  return printable(kept).append(kept.size() < text.size() ? ellipsis : "");
}

std::string keep_end(std::string_view text, std::size_t count) {
  const std::size_t length = count_characters(text);
  if (length <= count) {
    return printable(text);
  }
  text.remove_prefix(first_characters(text, length - count).size());
  return std::string(ellipsis) + printable(text);
}

/// One line, split at the place, with a mark under the first `marked` bytes of `rest`.
std::string excerpt(std::string_view before, std::string_view rest, std::size_t marked) {
  const std::size_t wanted_after = std::min(count_characters(rest), excerpt_length / 2);
  const std::size_t kept_before = std::min(count_characters(before), excerpt_length - wanted_after);
  const std::size_t kept_after = excerpt_length - kept_before;
  const std::string left = keep_end(before, kept_before);
  const std::size_t mark =
      display_width(printable(first_characters(rest, kept_after).substr(0, marked)));
  return fmt::format("  {}{}\n  {:{}}{:~<{}}", left, keep_start(rest, kept_after), "",
                     display_width(left), '^', mark);
}

}  // namespace

Source::Source(std::string_view kind, std::string_view text) : kind_(kind) {
  if (text.size() > Formula::max_length) {
    throw FormulaError(fmt::format("{}: the text is longer than the limit of {} bytes. Use vectors "
                                   "in place of repeated terms, or write it in C++.",
                                   kind, Formula::max_length),
                       Formula::max_length);
  }
  text_ = text;
}

std::string Source::describe(Span place, std::string_view reason) const {
  const std::string_view text = text_;
  const std::string_view earlier = text.substr(0, place.begin);
  const std::string_view before = earlier.substr(earlier.rfind('\n') + 1);
  const std::string_view later = text.substr(place.begin);
  const std::string_view rest = later.substr(0, later.find('\n'));
  const auto line = std::ranges::count(earlier, '\n') + 1;
  return fmt::format("{}, {}column {}: {}\n{}", kind_,
                     line > 1 ? fmt::format("line {}, ", line) : "", count_characters(before) + 1,
                     reason, excerpt(before, rest, place.end - place.begin));
}

void Source::refuse(Span place, std::string_view reason) const {
  throw FormulaError(describe(place, reason), place.begin);
}

std::string shown(std::string_view text) {
  return keep_start(text, 40);
}

}  // namespace switchback::language
