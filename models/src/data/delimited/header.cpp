#include "data/delimited/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <switchback/error.hpp>

#include "data/delimited/numbered_header.hpp"
#include "text/words.hpp"

namespace switchback::data {
namespace {

using Rows = std::span<const SampleRow>;
using Names = std::vector<std::string>;

bool is_in_brackets(std::string_view cell) {
  return (cell.starts_with('(') && cell.ends_with(')')) ||
         (cell.starts_with('[') && cell.ends_with(']'));
}

class HeaderFinder {
 public:
  HeaderFinder(const Dialect& dialect, const ReadOptions& options)
      : rows_(dialect.sample),
        width_(dialect.width),
        options_(options),
        census_(take_census(dialect, 0, options)) {
    // A header must not outvote the only row of data.
    const auto first = std::ranges::find_if(rows_, [&](auto& row) { return is_full(row); });
    below_first_ = take_census(dialect, first->line + 1, options);
  }

  [[nodiscard]] Layout run() const {
    if (options_.header_line) {
      return as_given(*options_.header_line);
    }
    const auto data = std::ranges::find_if(rows_, [&](auto& row) { return holds_data(row); });
    if (data == rows_.end()) {
      return among_words();
    }
    const Rows above(rows_.begin(), data);
    if (const std::optional<Layout> layout = with_header(above)) {
      return *layout;
    }
    refuse_numbered_header({data, rows_.end()});
    return without_header(above);
  }

 private:
  [[nodiscard]] bool is_full(const SampleRow& row) const { return row.cells.size() == width_; }

  [[nodiscard]] bool has_numbers(std::size_t j) const {
    return census_[j].numbers > census_[j].words || below_first_[j].numbers > below_first_[j].words;
  }

  [[nodiscard]] bool is_unused(std::size_t j) const {
    return below_first_[j].numbers + below_first_[j].words == 0;
  }

  /// Whether it has more numbers than words where numbers belong.
  [[nodiscard]] bool holds_data(const SampleRow& row) const {
    std::ptrdiff_t balance = 0;
    for (std::size_t j = 0; j < width_ && is_full(row); ++j) {
      if (has_numbers(j) && !is_missing(row.cells[j], options_.missing)) {
        balance += is_any_number(row.cells[j]) ? 1 : -1;
      }
    }
    return balance > 0;
  }

  [[nodiscard]] static bool has_a_number(const SampleRow& row) {
    return std::ranges::any_of(row.cells, is_any_number);
  }

  /// As R writes them: the first column tells the rows apart, and has no name.
  [[nodiscard]] bool has_row_names(const SampleRow& header) const {
    std::set<std::string_view> seen;
    return std::ranges::all_of(Rows(&header + 1, rows_.data() + rows_.size()), [&](auto& row) {
      const std::string& name = row.cells[0];
      return seen.insert(name).second &&
             (!is_any_number(name) || name == std::to_string(seen.size()));
    });
  }

  /// The row's cells as one name for each column, if they can be.
  [[nodiscard]] std::optional<Names> names_in(const SampleRow& row) const {
    Names names = row.cells;
    if (names[0] == "#" && names.size() > width_) {
      names.erase(names.begin());
    } else if (names[0].starts_with("# ")) {
      names[0] = text::trimmed(std::string_view(names[0]).substr(1));
    }
    while (names.size() > width_ && names.back().empty()) {
      names.pop_back();
    }
    while (names.size() < width_ && is_unused(names.size())) {
      names.emplace_back();
    }
    if (names.size() + 1 == width_ && names.size() > 1 && has_row_names(row)) {
      names.insert(names.begin(), "");
    }
    return names.size() == width_ ? std::optional(names) : std::nullopt;
  }

  /// A title that a spreadsheet has padded names few columns, and units repeat or have brackets.
  [[nodiscard]] bool could_be_header(const SampleRow& row) const {
    const std::optional<Names> names = names_in(row);
    if (!names) {
      return false;
    }
    std::size_t used = 0;
    std::size_t named = 0;
    for (std::size_t j = names->front().empty() && width_ > 1 ? 1 : 0; j < width_; ++j) {
      used += is_unused(j) ? 0 : 1;
      named += (*names)[j].empty() || is_in_brackets((*names)[j]) ? 0 : 1;
    }
    return 2 * named > used && !is_gap_in_data(row);
  }

  /// Whether it is a row of data whose numbers are all missing.
  [[nodiscard]] bool is_gap_in_data(const SampleRow& row) const {
    auto numeric = std::views::iota(0UZ, width_) |
                   std::views::filter([&](std::size_t j) { return has_numbers(j); });
    return is_full(row) && !numeric.empty() && std::ranges::all_of(numeric, [&](std::size_t j) {
             return is_missing(row.cells[j], options_.missing);
           });
  }

  [[nodiscard]] Layout headed_by(const SampleRow& header) const {
    Layout layout{names_in(header).value(), header.line + 1, {}};
    const SampleRow* next = &header + 1;
    if (next != rows_.data() + rows_.size() && is_full(*next) && holds_units(*next)) {
      layout.first_line = next->line + 1;
      layout.notes.push_back(fmt::format("Line {} was taken for units.", next->line));
    }
    return layout;
  }

  /// Whether it has words in brackets where numbers belong, or several words and nothing else.
  [[nodiscard]] bool holds_units(const SampleRow& row) const {
    std::size_t words = 0;
    for (std::size_t j = 0; j < width_; ++j) {
      const std::string& cell = row.cells[j];
      if (has_numbers(j) && cell.find_first_of("0123456789") == 0) {
        return false;
      }
      if (has_numbers(j) && !is_missing(cell, options_.missing)) {
        words += is_in_brackets(cell) ? 2 : 1;
      }
    }
    return words > 1 && !holds_data(row) && !could_be_distinct_names(row);
  }

  [[nodiscard]] bool could_be_distinct_names(const SampleRow& row) const {
    const std::set<std::string_view> distinct(row.cells.begin(), row.cells.end());
    return could_be_header(row) && distinct.size() == row.cells.size();
  }

  [[nodiscard]] std::optional<Layout> with_header(Rows above) const {
    std::vector<const SampleRow*> found;
    for (const SampleRow& row : above) {
      const bool is_second_row = !found.empty() && found.back() + 1 == &row && is_full(row);
      if (could_be_header(row) && !(is_second_row && (holds_units(row) || has_a_number(row)))) {
        found.push_back(&row);
      }
    }
    if (found.empty()) {
      return std::nullopt;
    }
    const SampleRow& last = *found.back();
    const SampleRow& before = **(found.end() - std::min(std::ssize(found), 2Z));
    if (width_ > 1 && before.line + 1 == last.line && !before.cells[0].starts_with('#') &&
        !before.cells[0].ends_with(':')) {
      throw Error(fmt::format(
          "has words where the numbers are, both on line {} ({}) and on line {} ({}). Delete or "
          "correct the one that is not the header, or give the header's line.",
          before.line, text::quoted_list(before.cells), last.line, text::quoted_list(last.cells)));
    }
    return headed_by(last);
  }

  /// Data begins with the first row that starts with a number, so that a short one is not lost.
  [[nodiscard]] Layout without_header(Rows above) const {
    const auto first = std::ranges::find_if(
        above, [&](auto& row) { return is_any_number(row.cells[0]) || is_gap_in_data(row); });
    const SampleRow& row = rows_[static_cast<std::size_t>(first - above.begin())];
    Layout layout{Names(width_), row.line, {}};
    if (first != above.begin()) {
      layout.notes.push_back(fmt::format(
          "Line {} was not taken for a header, since it names {} and the rows have {}.",
          first[-1].line,
          text::counted(
              static_cast<std::size_t>(std::ranges::count_if(first[-1].cells, &std::string::size)),
              "column"),
          width_));
    }
    return layout;
  }

  /// With no numbers to go by, a header is a row whose words do not all come again below.
  [[nodiscard]] Layout among_words() const {
    const auto first = std::ranges::find_if(rows_, [&](auto& row) { return could_be_header(row); });
    if (first == rows_.end()) {
      return {Names(width_), 0, {}};
    }
    const auto comes_again = [&](std::size_t j) {
      return std::ranges::any_of(first + 1, rows_.end(), [&](const SampleRow& row) {
        return is_full(row) && row.cells[j] == first->cells[j];
      });
    };
    const bool is_data =
        is_full(*first) && std::ranges::all_of(std::views::iota(0UZ, width_), comes_again);
    return is_data ? Layout{Names(width_), first->line, {}} : headed_by(*first);
  }

  [[nodiscard]] Layout as_given(std::size_t line) const {
    if (line == 0) {
      return without_header(
          {rows_.begin(), std::ranges::find_if(rows_, [&](auto& row) { return is_full(row); })});
    }
    const auto header = std::ranges::find(rows_, line, &SampleRow::line);
    if (header == rows_.end() || !names_in(*header)) {
      throw Error(
          fmt::format("does not have {} on line {}. Give the header's line, counting from 1.",
                      text::counted(width_, "name"), line));
    }
    return headed_by(*header);
  }

  Rows rows_;
  std::size_t width_;
  const ReadOptions& options_;
  std::vector<Census> census_;
  std::vector<Census> below_first_;
};

}  // namespace

std::vector<Census> take_census(const Dialect& dialect, std::size_t first_line,
                                const ReadOptions& options) {
  std::vector<Census> census(dialect.width);
  for (const auto& [cells, line] : dialect.sample) {
    for (std::size_t j = 0; j < cells.size() && cells.size() == dialect.width; ++j) {
      if (line >= first_line && !is_missing(cells[j], options.missing)) {
        ++(is_any_number(cells[j]) ? census[j].numbers : census[j].words);
      }
    }
  }
  return census;
}

Layout find_layout(const Dialect& dialect, const ReadOptions& options) {
  return HeaderFinder(dialect, options).run();
}

}  // namespace switchback::data
