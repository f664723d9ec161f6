#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <switchback/formula/text.hpp>
#include <switchback/tape/flat.hpp>
#include <switchback/text/text_table.hpp>

#include "formula/syntax/source.hpp"

namespace switchback {

namespace {

constexpr std::size_t column_gap = 3;

std::string subscripts(const Shape& shape, std::size_t position) {
  std::vector<std::size_t> index(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis]) {
    index[axis] = position % shape[axis];
  }
  return shape.empty() ? "" : fmt::format("[{}]", fmt::join(index, ","));
}

std::size_t whole_part_length(const std::string& number) {
  return std::min(number.find_first_of(".e"), number.size());
}

}  // namespace

std::string text_of(double number) {
  // The sign of a zero or a NaN tells a person nothing.
  return std::isnan(number) ? "nan" : fmt::format("{:.10g}", number + 0.0);
}

std::vector<std::string> element_names(const Params& params) {
  std::vector<std::string> names;
  for (const auto& block : params) {
    for (std::size_t position = 0; position < block.value.size(); ++position) {
      names.push_back(block.name + subscripts(block.value.shape(), position));
    }
  }
  return names;
}

std::vector<double> elements_of(const Params& params) {
  return Flat(params).start();
}

TextTable::TextTable(std::string heading, std::vector<std::string> row_names)
    : lines_(row_names.size() + 1) {
  std::ranges::transform(row_names, row_names.begin(), language::shown);
  add_cells(std::move(heading), std::move(row_names));
}

void TextTable::add_column(std::string heading, std::span<const double> numbers) {
  std::vector<std::string> cells(numbers.size());
  std::ranges::transform(numbers, cells.begin(), text_of);
  add_column(std::move(heading), std::move(cells));
}

void TextTable::add_column(std::string heading, std::vector<std::string> numbers) {
  std::size_t point = 0;
  for (const std::string& number : numbers) {
    point = std::max(point, whole_part_length(number));
  }
  for (std::string& number : numbers) {
    number.insert(0, point - whole_part_length(number), ' ');
  }
  add_cells(std::move(heading), std::move(numbers));
}

void TextTable::add_cells(std::string heading, std::vector<std::string> cells) {
  cells.insert(cells.begin(), std::move(heading));
  std::vector<std::size_t> widths(cells.size());
  std::ranges::transform(cells, widths.begin(), display_width);
  const std::size_t width = std::ranges::max(widths) + column_gap;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    lines_[row].append(cells[row]).append(width - widths[row], ' ');
  }
}

std::string TextTable::text() const {
  std::string all;
  for (const std::string_view line : lines_) {
    all.append(line.substr(0, line.find_last_not_of(' ') + 1)).push_back('\n');
  }
  return all;
}

}  // namespace switchback
