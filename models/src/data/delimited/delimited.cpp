// CSV and its relatives, in one pass after a look at the first rows.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <switchback/error.hpp>

#include "data/delimited/column_reader.hpp"
#include "data/delimited/header.hpp"
#include "data/delimited/row_store.hpp"
#include "data/readers.hpp"
#include "text/words.hpp"

namespace switchback::data {
namespace {

bool is_named(const Column& column, std::size_t position, std::span<const std::string> names) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return text::loose_name(name) == text::loose_name(column.name) ||
           name == std::to_string(position + 1);
  });
}

/// Whether the column is like postal codes: five digits or more, always as many, and some led by 0.
bool holds_codes(const Dialect& dialect, std::size_t first_line, std::size_t column) {
  std::size_t length = 0;
  bool has_leading_zero = false;
  for (const auto& [cells, line] : dialect.sample) {
    if (line < first_line || cells.size() != dialect.width || is_missing(cells[column])) {
      continue;
    }
    const std::string& cell = cells[column];
    length = length == 0 ? cell.size() : length;
    if (cell.size() != length || length < 5 ||
        cell.find_first_not_of("0123456789") != std::string::npos) {
      return false;
    }
    has_leading_zero = has_leading_zero || cell.starts_with('0');
  }
  return has_leading_zero;
}

/// A small file keeps the text of a column that is mixed.
ColumnReader::Kind kind_of(const Census& census, bool is_sample_whole) {
  if (census.words > (is_sample_whole ? 0 : census.numbers)) {
    return ColumnReader::Kind::text;
  }
  return census.numbers > 0 ? ColumnReader::Kind::numbers : ColumnReader::Kind::undecided;
}

bool says_total(std::string_view cell) {
  constexpr std::size_t longest = 16;
  if (cell.size() > longest || cell.empty() ||
      std::isalpha(static_cast<unsigned char>(cell[0])) == 0) {
    return false;
  }
  const std::string word = text::lower_case(cell);
  return word.contains("total") || word.starts_with("sum") || word.starts_with("average") ||
         word.starts_with("mean");
}

class DelimitedReader {
 public:
  DelimitedReader(const Dialect& dialect, const ReadOptions& options, const std::string& name)
      : layout_(find_layout(dialect, options)),
        store_(dialect.width),
        source_{name, {}, layout_.notes},
        keeps_empty_rows_(options.keeps_empty_rows) {
    const std::vector<Census> census = take_census(dialect, layout_.first_line, options);
    for (std::size_t j = 0; j < dialect.width; ++j) {
      const std::string& heading = layout_.names[j];
      if (!text::is_utf8(heading)) {
        throw Error(fmt::format("has the name {}, which is not UTF-8. Save the file as UTF-8.",
                                text::quoted(heading)));
      }
      columns_.push_back(heading.empty() ? unnamed_column(j) : Column{heading});
      const bool is_text = is_named(columns_[j], j, options.categorical) ||
                           holds_codes(dialect, layout_.first_line, j);
      readers_.emplace_back(
          is_text ? ColumnReader::Kind::declared_text : kind_of(census[j], dialect.is_sample_whole),
          dialect.numbers, options);
    }
  }

  void add(const Record& record) {
    const bool is_comment = record.cells[0].starts_with('#') && !is_missing(record.cells[0]) &&
                            !has_second_cell(record);
    if (record.line < layout_.first_line || is_comment) {
      return;
    }
    if (record.is_blank()) {
      note_empty_row(record);
      return;
    }
    require_width(record);
    read_held_row();
    for (const std::size_t line : std::exchange(empty_lines_, {})) {
      read_row(std::span<const std::string_view>(), line);
    }
    if (says_total(record.cells[0]) && !source_.lines.empty()) {
      held_ = {{record.cells.begin(), record.cells.end()}, record.line};
    } else {
      read_row(record.cells, record.line);
    }
  }

  TableParts finish() && {
    if (held_ && is_total(*held_)) {
      source_.notes.push_back(
          fmt::format("Line {} was left out, since it sums up the others.", held_->line));
    } else {
      read_held_row();
    }
    if (source_.lines.empty()) {
      throw Error("has no rows below its header. Check that it is the right file.");
    }
    std::vector<std::size_t> kept;
    std::vector<Column> columns;
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      if (columns_[j].has_name || !readers_[j].is_empty()) {
        readers_[j].finish(columns_[j], source_.name);
        columns.push_back(std::move(columns_[j]));
        kept.push_back(j);
      }
    }
    return {std::move(store_).take(kept), std::move(columns), std::move(source_)};
  }

 private:
  void note_empty_row(const Record& record) {
    if (keeps_empty_rows_ && record.cells.size() == columns_.size() &&
        std::ranges::all_of(record.cells, &std::string_view::empty)) {
      require_room({empty_lines_.size() + 1, columns_.size()}, DType::float64);
      empty_lines_.push_back(record.line);
    }
  }

  /// A comment fills no row. In a single column, it has a space after its mark.
  [[nodiscard]] bool has_second_cell(const Record& record) const {
    if (columns_.size() == 1) {
      return !record.cells[0].starts_with("# ");
    }
    return record.cells.size() == columns_.size() && record.cells[0] != "#" &&
           std::ranges::any_of(record.cells | std::views::drop(1), &std::string_view::size);
  }

  /// A separator at the end of a row makes no column.
  void require_width(const Record& record) const {
    const std::size_t count = record.cells.size();
    const auto is_spare = [&](std::size_t j) {
      return !columns_[j].has_name && readers_[j].is_empty();
    };
    const bool fits =
        count >= columns_.size()
            ? std::ranges::all_of(record.cells | std::views::drop(columns_.size()),
                                  &std::string_view::empty)
            : std::ranges::all_of(std::views::iota(count, columns_.size()), is_spare) &&
                  !source_.lines.empty();
    if (!fits) {
      throw Error(fmt::format(
          "has {} on line {}, which starts with {}, but {} in its other rows. Give each row a cell "
          "for each column, with quotes around any that holds the separator.",
          text::counted(count, "cell"), record.line, text::quoted(record.cells[0]),
          columns_.size()));
    }
  }

  void read_row(const auto& cells, std::size_t line) {
    const std::span<double> row = store_.add_row();
    for (std::size_t j = 0; j < row.size(); ++j) {
      row[j] = j < cells.size() ? readers_[j].read(cells[j], line) : NAN;
    }
    source_.lines.push_back(line);
  }

  void read_held_row() {
    if (const std::optional<SampleRow> row = std::exchange(held_, std::nullopt)) {
      read_row(row->cells, row->line);
    }
  }

  /// Whether one of its numbers is the sum or the mean of those above it, as far as rounding lets
  /// one tell.
  [[nodiscard]] bool is_total(const SampleRow& row) const {
    return std::ranges::any_of(
        std::views::iota(0UZ, std::min(row.cells.size(), columns_.size())), [&](std::size_t j) {
          const double number = parse_number(row.cells[j], readers_[j].style()).value_or(0);
          const auto is_near = [&](double exact) {
            return std::abs(exact - number) <= 1e-3 * std::abs(number);
          };
          const double sum = store_.sum(j);
          return number != 0 &&
                 (is_near(sum) || is_near(sum / static_cast<double>(source_.lines.size())));
        });
  }

  Layout layout_;
  std::vector<Column> columns_;
  std::vector<ColumnReader> readers_;
  RowStore store_;
  TableSource source_;
  bool keeps_empty_rows_;
  std::vector<std::size_t> empty_lines_;  ///< which count only if another row follows
  std::optional<SampleRow> held_;         ///< a row that may be a total, until another follows it
};

}  // namespace

TableParts read_delimited(InputFile& file, const ReadOptions& options, const std::string& name) {
  const Dialect dialect = find_dialect(file, options);
  require_few_columns(dialect.width);
  DelimitedReader reader(dialect, options, name);
  each_record(file, dialect.separator, [&](const Record& record) { reader.add(record); });
  return std::move(reader).finish();
}

}  // namespace switchback::data
