// From one column's cells to numbers or categories, and what is wrong with them.
#pragma once

#include <cstdint>
#include <deque>
#include <switchback/data/read_table.hpp>
#include <unordered_map>

#include "data/delimited/numbers.hpp"

namespace switchback::data {

class ColumnReader {
 public:
  enum class Kind : std::uint8_t { undecided, numbers, text, declared_text };

  ColumnReader(Kind kind, NumberStyle style, const ReadOptions& options)
      : kind_(kind), style_(style), missing_(options.missing), not_missing_(options.not_missing) {}

  /// The cell's number, its category's number, or NaN.
  double read(std::string_view cell, std::size_t line) {
    double number = 0;
    if (kind_ == Kind::numbers && missing_.empty() && style_.takes_plain() &&
        read_plain(cell, number)) [[likely]] {
      ++numbers_;
      return number;
    }
    return read_any(cell, line);
  }

  [[nodiscard]] const NumberStyle& style() const { return style_; }
  [[nodiscard]] bool is_empty() const { return numbers_ + words_ == 0; }

  /// Gives the column its categories and its fault.
  void finish(Column& column, std::string_view file) const;

 private:
  struct Sighting {
    std::string text;
    std::size_t line = 0;
  };

  double read_any(std::string_view cell, std::size_t line);
  double code_of(std::string_view cell, std::size_t line);

  /// The fault's line, and the rest of its message.
  [[nodiscard]] std::optional<Sighting> find_fault() const;
  [[nodiscard]] std::optional<Sighting> stray_word() const;
  [[nodiscard]] std::optional<Sighting> numbers_with_a_unit() const;
  [[nodiscard]] std::optional<Sighting> differing_case() const;

  Kind kind_;
  NumberStyle style_;
  std::span<const std::string> missing_;
  std::span<const std::string> not_missing_;
  std::size_t numbers_ = 0;
  std::size_t words_ = 0;
  Sighting first_word_;
  /// Made on first use, and behind a pointer so that its keys stay where they are.
  struct Categories {
    std::deque<Sighting> sightings;
    std::unordered_map<std::string_view, std::size_t> codes;
  };
  std::unique_ptr<Categories> categories_;
};

}  // namespace switchback::data
