#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <switchback/autodiff.hpp>
#include <switchback/data/table.hpp>
#include <switchback/formula/text.hpp>

#include "text/words.hpp"

namespace switchback {
namespace {

Tensor side_by_side(const Params& columns) {
  for (const auto& [name, values] : columns) {
    if (values.dimension() != 1 || values.size() != columns.begin()->value.size()) {
      throw Error(fmt::format("Table: the column {} has the shape {}. Give vectors of one length.",
                              text::quoted(name), values.shape()));
    }
  }
  return stack(columns.values(), 1);
}

std::vector<Column> names_of(const Params& columns) {
  std::vector<Column> names;
  for (const auto& block : columns) {
    names.push_back({block.name});
  }
  return names;
}

}  // namespace

Table::Table(const Tensor& values, std::vector<Column> columns, TableSource source)
    : values_(cast<double>(values)),
      columns_(std::move(columns)),
      source_(std::move(source)),
      by_name_(columns_.size()) {
  if (values.dimension() != 2 || values.shape()[1] != columns_.size()) {
    throw Error(fmt::format("Table: the shape {} does not have {}. Give a matrix with as many.",
                            values.shape(), text::counted(columns_.size(), "column")));
  }
  const auto name_at = [&](std::size_t j) -> const std::string& { return columns_[j].name; };
  std::ranges::iota(by_name_, 0);
  std::ranges::stable_sort(by_name_, {}, name_at);
  if (const auto twin = std::ranges::adjacent_find(by_name_, {}, name_at); twin != by_name_.end()) {
    throw Error(fmt::format("{}: columns {} and {} are both named {}. Rename one.", source_.name,
                            twin[0] + 1, twin[1] + 1, text::quoted(name_at(*twin))));
  }
}

Table::Table(const Params& columns) : Table(side_by_side(columns), names_of(columns)) {}

std::optional<std::size_t> Table::find(std::string_view name) const {
  const auto exact = std::ranges::lower_bound(
      by_name_, name, {}, [&](std::size_t j) -> std::string_view { return columns_[j].name; });
  if (exact != by_name_.end() && columns_[*exact].name == name) {
    return *exact;
  }
  if (source_.is_sparse && name.starts_with('x')) {
    return std::nullopt;  // spares a search for each of a wide model's features
  }
  const std::string wanted = text::loose_name(name);
  std::optional<std::size_t> found;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (text::loose_name(columns_[j].name) != wanted) {
      continue;
    }
    if (found) {
      throw Error(fmt::format("{}: {} could be the column {} or {}. Spell it as one of them.",
                              source_.name, text::quoted(name), text::quoted(columns_[*found].name),
                              text::quoted(columns_[j].name)));
    }
    found = j;
  }
  return found;
}

std::size_t Table::position_of(std::string_view name) const {
  if (const std::optional<std::size_t> found = find(name)) {
    return *found;
  }
  std::vector<std::string> names;
  for (const Column& column : columns_) {
    if (name == std::to_string(names.size() + 1)) {
      return names.size();
    }
    names.push_back(column.name);
  }
  const auto nearest =
      nearest_name(name, std::vector<std::string_view>(names.begin(), names.end()));
  std::string message = fmt::format("{} has no column {}.", source_.name, text::quoted(name));
  message += nearest ? fmt::format(" Did you mean {}?", text::quoted(*nearest)) : "";
  message += fmt::format(" Its columns are {}.", text::quoted_list(names));
  for (const std::string& note : source_.notes) {
    message += " " + note;
  }
  throw Error(message);
}

Tensor Table::operator[](std::string_view name) const {
  const std::size_t position = position_of(name);
  if (!columns_[position].fault.empty()) {
    throw Error(columns_[position].fault);
  }
  return view(values_, xt::all(), position);
}

std::string Table::text(std::size_t row, std::size_t column) const {
  if (row >= rows() || column >= columns_.size()) {
    throw Error(fmt::format("text: the cell ({}, {}) is outside the shape {}. Count from 0.", row,
                            column, values_.shape()));
  }
  const double value = values_.elements<double>()[row * columns_.size() + column];
  if (std::isnan(value)) {
    return "";
  }
  return columns_[column].is_text()
             ? columns_[column].categories.at(static_cast<std::size_t>(value))
             : fmt::format("{}", value);
}

std::string Table::place(std::size_t row) const {
  return source_.lines.empty() ? fmt::format("{}, row {}", source_.name, row + 1)
                               : fmt::format("{}, line {}", source_.name, source_.lines.at(row));
}

}  // namespace switchback
