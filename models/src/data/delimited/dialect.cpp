#include "data/delimited/dialect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <switchback/error.hpp>

namespace switchback::data {
namespace {

constexpr std::size_t most_sample_rows = 500;

/// A dialect, and how well it fits.
struct Trial {
  Dialect dialect;
  double support = 0;       ///< rows of the usual width, of which those with numbers count more
  double number_share = 0;  ///< of the cells of those with numbers
};

/// Enough for a title, a header and some rows.
std::string_view first_lines(InputFile& file) {
  constexpr std::ptrdiff_t enough = 10;
  for (std::size_t count = InputFile::window_bytes;; count *= 2) {
    const std::string_view text = file.ahead(count);
    const auto lines = std::ranges::count_if(text, [](char c) { return c == '\n' || c == '\r'; });
    if (file.has_ended() || lines >= enough || (lines > 0 && count >= max_row_bytes)) {
      return text;
    }
    InputFile::longer_than(count);
  }
}

Trial try_separator(std::string_view text, bool is_last, Separator separator) {
  constexpr std::size_t most_cells = 2 * max_table_columns;
  struct Tally {
    double support = 0;
    double numbers = 0;
    double cells = 0;
  };
  Trial trial{{separator, {}}};
  std::map<std::size_t, Tally> by_width;
  std::size_t cells = 0;
  const std::size_t used = RecordSplitter(separator).split(text, is_last, [&](const Record& row) {
    if (row.is_blank()) {
      return true;
    }
    trial.dialect.sample.push_back({{row.cells.begin(), row.cells.end()}, row.line});
    const auto numbers = static_cast<double>(std::ranges::count_if(row.cells, is_any_number));
    Tally& tally = by_width[row.cells.size()];
    tally.support += numbers > 0 ? 4 : 1;
    tally.numbers += numbers;
    tally.cells += numbers > 0 ? static_cast<double>(row.cells.size()) : 0;
    cells += row.cells.size();
    return trial.dialect.sample.size() < most_sample_rows && cells < most_cells;
  });
  trial.dialect.is_sample_whole = is_last && used == text.size();
  for (const auto& [width, tally] : by_width) {
    if (tally.support >= trial.support) {
      trial.dialect.width = width;
      trial.support = tally.support;
      trial.number_share = tally.numbers / std::max(tally.cells, 1.0);
    }
  }
  return trial;
}

/// Of equally good separators the first wins. If none makes columns, there is one column.
Trial best_of(std::string_view text, bool is_last, std::initializer_list<Separator> separators) {
  Trial best = try_separator(text, is_last, *separators.begin());
  for (const Separator separator : std::span(separators).subspan(1)) {
    Trial trial = try_separator(text, is_last, separator);
    if (trial.dialect.width > 1 && (best.dialect.width <= 1 || trial.support > best.support)) {
      best = std::move(trial);
    }
  }
  return best;
}

/// Whether a lone word stands above rows like 1,5, which could be its column of decimals.
bool could_be_one_column(const Dialect& dialect) {
  const auto is_decimal = [](const SampleRow& row) {
    return row.cells.size() <= 2 &&
           is_any_number(row.cells[0] + (row.cells.size() == 2 ? "," + row.cells[1] : "")) &&
           !row.cells[0].contains('.');
  };
  return dialect.separator.character == ',' && dialect.width == 2 &&
         dialect.sample[0].cells.size() == 1 &&
         std::ranges::all_of(std::span(dialect.sample).subspan(1), is_decimal);
}

Dialect split_sample(std::string_view text, bool is_last, std::optional<char> given) {
  Trial spaced = best_of(text, is_last, {{' ', 1}, {' ', 2}});
  if (given) {
    return *given == ' ' ? std::move(spaced).dialect
                         : try_separator(text, is_last, {*given}).dialect;
  }
  // Commas come last, since they may be decimal marks.
  Trial marked = best_of(text, is_last, {{'\t'}, {';'}, {'|'}, {','}});
  const bool is_spaced = spaced.dialect.width > 1 && spaced.support >= 0.9 * marked.support &&
                         spaced.number_share > marked.number_share;
  return std::move(is_spaced ? spaced : marked).dialect;
}

/// Each cell that is a number with only one of the marks is a vote for it.
NumberStyle find_number_style(const Dialect& dialect) {
  std::size_t for_point = 0;
  std::size_t for_comma = 0;
  for (const SampleRow& row : dialect.sample) {
    for (const std::string& cell : row.cells) {
      const bool has_point = parse_number(cell, {'.'}).has_value();
      const bool has_comma = parse_number(cell, {','}).has_value();
      for_point += has_point && !has_comma ? 1 : 0;
      for_comma += has_comma && !has_point ? 1 : 0;
    }
  }
  if (for_point == 0 && for_comma == 0) {
    return {.doubts_points = dialect.separator.character == ';', .doubts_commas = true};
  }
  const bool is_mixed = for_point != 0 && for_comma != 0;
  return {for_comma > for_point ? ',' : '.', is_mixed && for_comma > for_point, is_mixed};
}

}  // namespace

Dialect find_dialect(InputFile& file, const ReadOptions& options) {
  const std::string_view text = first_lines(file);
  Dialect dialect = split_sample(text, file.has_ended(), options.separator);
  if (dialect.sample.empty()) {
    throw Error("has no rows. Check that it is the right file.");
  }
  if (!options.separator && could_be_one_column(dialect)) {
    if (!options.decimal) {
      throw Error(
          fmt::format("has one name above rows like 1,5, from line {} on. Give the decimal mark if "
                      "they are one column, or the separator if they are two.",
                      dialect.sample.at(1).line));
    }
    dialect = split_sample(text, file.has_ended(), options.decimal == ',' ? ';' : ',');
  }
  dialect.numbers = options.decimal ? NumberStyle{*options.decimal} : find_number_style(dialect);
  return dialect;
}

}  // namespace switchback::data
