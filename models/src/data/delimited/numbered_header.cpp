#include "data/delimited/numbered_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>

#include "text/words.hpp"

namespace switchback::data {
namespace {

/// A number of the first row, and how those below it lie.
struct Heading {
  double number;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  std::size_t below = 0;

  [[nodiscard]] bool is_year() const {
    return number == std::floor(number) && number >= 1900 && number < 2100;
  }
  [[nodiscard]] bool is_outside(double margin) const {
    return number < least - margin || number > most + margin;
  }
};

std::optional<double> number_in(const SampleRow& row, std::size_t column) {
  if (column >= row.cells.size()) {
    return std::nullopt;
  }
  return parse_number(row.cells[column], {'.'}).or_else([&] {
    return parse_number(row.cells[column], {','});
  });
}

std::vector<Heading> headings_of(std::span<const SampleRow> rows) {
  std::vector<Heading> headings;
  for (std::size_t j = 0; j < rows[0].cells.size(); ++j) {
    const std::optional<double> first = number_in(rows[0], j);
    if (!first) {
      continue;
    }
    Heading& heading = headings.emplace_back(*first);
    for (const SampleRow& row : rows.subspan(1)) {
      if (const std::optional<double> number = number_in(row, j)) {
        heading.least = std::min(heading.least, *number);
        heading.most = std::max(heading.most, *number);
        ++heading.below;
      }
    }
  }
  return headings;
}

bool could_name_columns(std::span<const Heading> headings) {
  const auto all_are = [&](auto test) { return std::ranges::all_of(headings, test); };
  const auto rise_by = [&](auto test) {
    return std::ranges::adjacent_find(headings, std::not_fn(test), &Heading::number) ==
           headings.end();
  };
  if (headings.empty() || !rise_by(std::less())) {
    return false;
  }
  const bool count_up =
      headings.size() >= 3 && rise_by([](double a, double b) { return b == a + 1; });
  const bool are_years = all_are([](const Heading& each) { return each.is_year(); });
  // A column of years, or of anything that is sorted, begins just outside the rest.
  const auto stands_apart = [&](const Heading& each) {
    const double range = each.most - each.least;
    return are_years
               ? each.below >= 1 && (each.is_outside(100) || (headings.size() > 1 && range > 300))
               : headings.size() > 1 && each.below >= 10 && each.is_outside(range);
  };
  return (count_up && (headings[0].number == 0 || are_years)) || all_are(stands_apart);
}

}  // namespace

void refuse_numbered_header(std::span<const SampleRow> rows) {
  if (could_name_columns(headings_of(rows))) {
    throw Error(
        fmt::format("starts with {} on line {}, which could be the header or data. Give the "
                    "header's line, or say that there is none.",
                    text::quoted_list(rows[0].cells), rows[0].line));
  }
}

}  // namespace switchback::data
