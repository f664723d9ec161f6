// From text to rows of cells, with quotes as in RFC 4180.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "data/input_file.hpp"

namespace switchback::data {

struct Separator {
  char character;
  /// For a space: how many of them part two cells. A tab always does.
  std::size_t least_spaces = 0;
};

struct Record {
  std::vector<std::string_view> cells;  ///< without their quotes and padding
  std::size_t line = 1;                 ///< where it starts
  bool has_open_quote = false;

  /// Whether it is empty, or only a rule such as "-----".
  [[nodiscard]] bool is_blank() const;
};

class RecordSplitter {
 public:
  explicit RecordSplitter(Separator separator) : separator_(separator) {}

  /// Shows each whole record to `visit`, until that returns false. Returns how many bytes it has
  /// used up.
  std::size_t split(std::string_view text, bool is_last,
                    const std::function<bool(const Record&)>& visit);

 private:
  /// These return the position after what they read.
  std::size_t read_record(std::size_t position);
  std::size_t read_cell(std::size_t position);
  std::size_t read_quoted(std::size_t quote);

  [[nodiscard]] std::size_t after_padding(std::size_t position) const;
  [[nodiscard]] std::size_t end_of_cell(std::size_t position) const;
  [[nodiscard]] bool is_line_end(std::size_t position) const;

  Separator separator_;
  std::string_view text_;
  Record record_;
  std::size_t inner_lines_ = 0;        ///< line ends inside the record's quotes
  std::deque<std::string> unescaped_;  ///< its cells that had doubled quotes
};

/// Visits the records of the rest of the file.
void each_record(InputFile& file, Separator separator,
                 const std::function<void(const Record&)>& visit);

}  // namespace switchback::data
