#include "data/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <switchback/error.hpp>

#include "data/delimited/numbers.hpp"
#include "text/words.hpp"

namespace switchback::data {
namespace {

auto cells_of(const Table& table, std::size_t column) {
  return table.values().elements<double>().subspan(column) |
         std::views::stride(table.columns().size());
}

bool are_distinct_whole_numbers(const Table& table, std::size_t column) {
  std::vector<double> values(std::from_range, cells_of(table, column));
  if (!std::ranges::all_of(values, [](double value) { return value == std::floor(value); })) {
    return false;
  }
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values) == values.end();
}

bool is_named_like_an_id(const Table& table, std::size_t position) {
  const std::string name = text::lower_case(table.columns()[position].name);
  const bool is_index =
      position == 0 && !table.columns()[0].has_name && table.columns().back().has_name;
  return is_index || name == "id" || name == "index" || name == "unnamed: 0" ||
         name.ends_with("_id") || name.ends_with(" id");
}

bool is_like_a_date(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return c >= '0' && c <= '9'; }) >= 4 &&
         text.find_first_of("-/.: ") != std::string_view::npos;
}

/// The more categories there are, the more rows each must have.
bool has_too_many_values(const Column& column, std::size_t rows) {
  const std::size_t count = column.categories.size();
  if (count <= 50) {
    return count > 5 && 2 * count > rows;
  }
  return count > 250 || 10 * count > rows || std::ranges::all_of(column.categories, is_like_a_date);
}

/// Why a column is no feature unless it is asked for; empty if it is one.
std::string reason_to_leave_out(const Table& table, std::size_t position) {
  const Column& column = table.columns()[position];
  if (!column.fault.empty()) {
    return "";  // so that its fault is reported
  }
  if (has_too_many_values(column, table.rows())) {
    return fmt::format("text with {} different values, like an id or a date",
                       column.categories.size());
  }
  if (std::ranges::all_of(cells_of(table, position), [](double x) { return std::isnan(x); })) {
    return "empty";
  }
  return is_named_like_an_id(table, position) && are_distinct_whole_numbers(table, position)
             ? "a number for each row"
             : "";
}

std::vector<std::size_t> other_columns(const Table& table, const Roles& roles,
                                       std::vector<std::string>& notes) {
  std::vector<std::size_t> features;
  for (std::size_t j = 0; j < table.columns().size(); ++j) {
    if (j == roles.target || j == roles.weights) {
      continue;
    }
    if (const std::string reason = reason_to_leave_out(table, j); reason.empty()) {
      features.push_back(j);
    } else {
      notes.push_back(fmt::format("Left out: the column {}, which is {}.",
                                  text::quoted(table.columns()[j].name), reason));
    }
  }
  return features;
}

void require_fit_for_roles(const Table& table, const Roles& roles) {
  std::set<std::size_t> seen;
  for (const std::size_t j : roles.all()) {
    const Column& column = table.columns()[j];
    const std::string name = text::quoted(column.name);
    if (!column.fault.empty()) {
      throw Error(column.fault);
    }
    if (!seen.insert(j).second) {
      throw Error(fmt::format("the column {} is used twice. Give it one part.", name));
    }
    if (j == roles.weights && column.is_text()) {
      throw Error(fmt::format("the weights in {} are text. Give a column of numbers.", name));
    }
    if (column.categories.size() > max_categories) {
      throw Error(
          fmt::format("the column {} is text with {} different values; the limit is {}. Group "
                      "them, or turn them into numbers.",
                      name, column.categories.size(), max_categories));
    }
  }
}

/// Numbers come first, by their size.
bool comes_before(const std::string& a, const std::string& b) {
  const auto key = [](const std::string& text) {
    return std::pair(parse_number(text, {}).value_or(HUGE_VAL), std::string_view(text));
  };
  return key(a) < key(b);
}

/// Leaves `column` the categories that are in `rows`, and returns the new number of each old one.
std::vector<double> sort_categories(const Table& table, Positions rows, std::size_t position,
                                    Column& column) {
  const std::vector<std::string> all = std::exchange(column.categories, {});
  std::set<std::size_t> present;
  const auto cells = cells_of(table, position);
  for (const std::size_t row : all.empty() ? Positions() : rows) {
    present.insert(static_cast<std::size_t>(cells[static_cast<std::ptrdiff_t>(row)]));
  }
  std::vector<std::size_t> order(std::from_range, present);
  std::ranges::sort(order, comes_before, [&](std::size_t code) { return all.at(code); });
  std::vector<double> codes(all.size());
  for (const std::size_t code : order) {
    codes[code] = static_cast<double>(column.categories.size());
    column.categories.push_back(all.at(code));
  }
  return codes;
}

}  // namespace

std::vector<std::size_t> Roles::all() const {
  std::vector<std::size_t> positions = features;
  for (const std::optional<std::size_t>& other : {target, weights}) {
    if (other) {
      positions.push_back(*other);
    }
  }
  return positions;
}

Roles assign_roles(const Table& table, const Variables& variables,
                   std::vector<std::string>& notes) {
  const auto position_of = [&](const std::string& name) {
    return name.empty() ? std::nullopt : std::optional(table.position_of(name));
  };
  Roles roles{{}, position_of(variables.target), position_of(variables.weights)};
  if (variables.features) {
    for (const std::string& name : *variables.features) {
      roles.features.push_back(table.position_of(name));
    }
  } else {
    roles.features = other_columns(table, roles, notes);
  }
  require_fit_for_roles(table, roles);
  return roles;
}

std::vector<std::size_t> complete_rows(const Table& table, Positions columns,
                                       std::vector<std::string>& notes) {
  const std::span cells = table.values().elements<double>();
  const std::size_t width = table.columns().size();
  std::vector<std::size_t> rows;
  std::set<std::size_t> with_gaps;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    bool is_complete = true;
    for (const std::size_t j : columns) {
      const double cell = cells[row * width + j];
      if (std::isinf(cell)) {
        throw Error(fmt::format(
            "{}, column {}: the number is infinite. Correct it, or leave the cell empty.",
            table.place(row), text::quoted(table.columns()[j].name)));
      }
      if (std::isnan(cell)) {
        is_complete = false;
        with_gaps.insert(j);
      }
    }
    if (is_complete) {
      rows.push_back(row);
    }
  }
  if (!with_gaps.empty()) {
    const std::vector<std::string> names(
        std::from_range,
        with_gaps | std::views::transform([&](std::size_t j) { return table.columns()[j].name; }));
    notes.push_back(fmt::format("Left out: {} with a missing value (empty, NA or the like), in {}.",
                                text::counted(table.rows() - rows.size(), "row"),
                                text::quoted_list(names)));
  }
  return rows;
}

Tensor extract(const Table& table, Positions rows, Positions columns,
               std::vector<Column>& described) {
  std::vector<std::vector<double>> codes;
  for (const std::size_t j : columns) {
    codes.push_back(sort_categories(table, rows, j, described.emplace_back(table.columns()[j])));
  }
  const std::span cells = table.values().elements<double>();
  const std::size_t width = table.columns().size();
  return Tensor::generate<double>({rows.size(), columns.size()}, [&](std::span<double> matrix) {
    auto next = matrix.begin();
    for (const std::size_t row : rows) {
      for (std::size_t k = 0; k < columns.size(); ++k) {
        const double cell = cells[row * width + columns[k]];
        *next++ = codes[k].empty() ? cell : codes[k][static_cast<std::size_t>(cell)];
      }
    }
  });
}

}  // namespace switchback::data
