#include "table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <switchback/formula/text.hpp>

namespace cli {

namespace sb = switchback;

namespace {

constexpr std::size_t column_gap = 3;

std::string subscripts(const sb::Shape& shape, std::size_t position) {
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

std::vector<std::string> element_names(const sb::Params& params) {
  std::vector<std::string> names;
  for (const auto& block : params) {
    for (std::size_t position = 0; position < block.value.size(); ++position) {
      names.push_back(block.name + subscripts(block.value.shape(), position));
    }
  }
  return names;
}

std::vector<double> elements(const sb::Params& params) {
  std::vector<double> all;
  for (const auto& block : params) {
    std::ranges::copy(block.value.elements<double>(), std::back_inserter(all));
  }
  return all;
}

Table::Table(std::string heading, std::vector<std::string> row_names)
    : lines_(row_names.size() + 1) {
  add_cells(std::move(heading), std::move(row_names));
}

void Table::add_column(std::string heading, std::span<const double> numbers) {
  std::vector<std::string> cells;
  std::size_t point = 0;
  for (const double number : numbers) {
    point = std::max(point, whole_part_length(cells.emplace_back(text_of(number))));
  }
  for (std::string& cell : cells) {
    cell.insert(0, point - whole_part_length(cell), ' ');
  }
  add_cells(std::move(heading), std::move(cells));
}

void Table::add_cells(std::string heading, std::vector<std::string> cells) {
  cells.insert(cells.begin(), std::move(heading));
  std::vector<std::size_t> widths(cells.size());
  std::ranges::transform(cells, widths.begin(), sb::display_width);
  const std::size_t width = std::ranges::max(widths) + column_gap;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    lines_[row].append(cells[row]).append(width - widths[row], ' ');
  }
}

void Table::print() const {
  for (const std::string_view line : lines_) {
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

}  // namespace cli
