#include "data/delimited/column_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "text/words.hpp"

namespace switchback::data {
namespace {

constexpr std::string_view other_remedy = "name the column as categorical";

/// What stands around the number in "$3.50" or "12 kg"; nothing if the cell is not like that.
std::optional<std::string> unit_of(std::string_view cell) {
  const std::size_t first = cell.find_first_of("0123456789");
  const std::size_t end = cell.find_last_of("0123456789") + 1;
  if (first == std::string_view::npos || !is_any_number(cell.substr(first, end - first))) {
    return std::nullopt;
  }
  std::string before(cell.substr(0, first));
  std::erase(before, '-');
  if (std::ranges::any_of(before, [](unsigned char c) { return std::isalpha(c) != 0; })) {
    return std::nullopt;
  }
  return before.append(cell.substr(end));
}

}  // namespace

double ColumnReader::read_any(std::string_view cell, std::size_t line) {
  const bool is_category =
      kind_ != Kind::numbers && numbers_ == 0 && std::ranges::contains(not_missing_, cell);
  if (!is_category && is_missing(cell, missing_)) {
    return NAN;
  }
  const std::optional<double> number = parse_number(cell, style_);
  if (kind_ == Kind::undecided) {
    kind_ = is_any_number(cell) ? Kind::numbers : Kind::text;
  }
  if (number) {
    ++numbers_;
  } else if (words_++ == 0) {
    first_word_ = {std::string(cell), line};
  }
  return kind_ == Kind::numbers ? number.value_or(NAN) : code_of(cell, line);
}

double ColumnReader::code_of(std::string_view cell, std::size_t line) {
  if (!categories_) {
    categories_ = std::make_unique<Categories>();
  }
  auto& [sightings, codes] = *categories_;
  auto found = codes.find(cell);
  if (found == codes.end()) {
    found = codes.emplace(sightings.emplace_back(std::string(cell), line).text, codes.size()).first;
  }
  return static_cast<double>(found->second);
}

void ColumnReader::finish(Column& column, std::string_view file) const {
  if (categories_) {
    std::ranges::transform(categories_->sightings, std::back_inserter(column.categories),
                           &Sighting::text);
  }
  if (const std::optional<Sighting> fault = find_fault()) {
    column.fault = fmt::format("{}, line {}, column {}: {}", file, fault->line,
                               text::quoted(column.name), fault->text);
  }
}

auto ColumnReader::find_fault() const -> std::optional<Sighting> {
  if (!categories_) {
    return stray_word();
  }
  for (const auto& [category, line] : categories_->sightings) {
    if (!text::is_utf8(category)) {
      return Sighting{
          fmt::format("{} is not UTF-8. Save the file as UTF-8.", text::quoted(category)), line};
    }
  }
  if (kind_ == Kind::declared_text) {
    return std::nullopt;
  }
  return stray_word().or_else([&] { return numbers_with_a_unit(); }).or_else([&] {
    return differing_case();
  });
}

auto ColumnReader::stray_word() const -> std::optional<Sighting> {
  const std::string word = text::quoted(first_word_.text);
  if (is_ambiguous(first_word_.text)) {
    return Sighting{
        fmt::format("the mark in {} could part decimals or thousands. Give the decimal mark.",
                    word),
        first_word_.line};
  }
  if (words_ == 0 ||
      (kind_ != Kind::numbers && words_ > numbers_ && !is_any_number(first_word_.text))) {
    return std::nullopt;
  }
  return Sighting{fmt::format("{} is not a number like the {} in its column. Correct it, name it "
                              "as a missing value, or {}.",
                              word, text::counted(numbers_, "other"), other_remedy),
                  first_word_.line};
}

auto ColumnReader::numbers_with_a_unit() const -> std::optional<Sighting> {
  const std::optional<std::string> unit = unit_of(first_word_.text);
  const auto is_alike = [&](const Sighting& each) {
    return is_any_number(each.text) || unit_of(each.text) == unit;
  };
  if (!unit || categories_->sightings.size() < 3 ||
      !std::ranges::all_of(categories_->sightings, is_alike)) {
    return std::nullopt;
  }
  return Sighting{
      fmt::format("{} is a number with {} attached. Take that off the column's cells, or {}.",
                  text::quoted(first_word_.text), text::quoted(text::trimmed(*unit)), other_remedy),
      first_word_.line};
}

auto ColumnReader::differing_case() const -> std::optional<Sighting> {
  constexpr std::size_t few = 5;
  const std::size_t count = categories_->sightings.size();
  if (count > few && 2 * count > words_) {  // these are names, not categories
    return std::nullopt;
  }
  std::unordered_map<std::string, const Sighting*> seen;
  for (const Sighting& later : categories_->sightings) {
    std::string key = text::lower_case(later.text);
    key.erase(key.find_last_not_of('.') + 1);
    const Sighting& earlier = *seen.try_emplace(key, &later).first->second;
    if (&earlier != &later) {
      return Sighting{
          fmt::format(
              "{} differs from {} on line {} only in letter case or a last point. Spell them "
              "alike, or {} to keep them apart.",
              text::quoted(later.text), text::quoted(earlier.text), earlier.line, other_remedy),
          later.line};
    }
  }
  return std::nullopt;
}

}  // namespace switchback::data
