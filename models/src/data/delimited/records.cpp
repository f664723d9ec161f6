#include "data/delimited/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <switchback/data/limits.hpp>
#include <switchback/error.hpp>

#include "text/words.hpp"

namespace switchback::data {

bool Record::is_blank() const {
  return std::ranges::all_of(cells, [](std::string_view cell) {
    return cell.empty() ||
           (cell.size() >= 3 && cell.find_first_not_of("-=_+:|* ") == std::string_view::npos);
  });
}

std::size_t RecordSplitter::split(std::string_view text, bool is_last,
                                  const std::function<bool(const Record&)>& visit) {
  text_ = text;
  std::size_t used = 0;
  for (bool goes_on = true; goes_on && used < text.size();) {
    const std::size_t end = read_record(used);
    if (!is_last && end + 1 >= text.size()) {  // the line end may be half of a CRLF
      break;
    }
    used = std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    goes_on = visit(record_);
    record_.line += 1 + inner_lines_;
  }
  return used;
}

std::size_t RecordSplitter::read_record(std::size_t position) {
  record_.cells.clear();
  record_.has_open_quote = false;
  unescaped_.clear();
  inner_lines_ = 0;
  while (true) {
    position = read_cell(after_padding(position));
    if (separator_.least_spaces != 0) {
      position = after_padding(position);
    }
    if (is_line_end(position)) {
      return position;
    }
    if (record_.cells.size() > max_table_columns) {  // which is enough to be refused
      return std::min(text_.find_first_of("\r\n", position), text_.size());
    }
    position += separator_.least_spaces == 0 ? 1 : 0;
  }
}

std::size_t RecordSplitter::read_cell(std::size_t position) {
  if (position < text_.size() && text_[position] == '"') {
    if (const std::size_t end = read_quoted(position); end != std::string_view::npos) {
      return end;
    }
  }
  const std::size_t end = end_of_cell(position);
  record_.cells.push_back(text::trimmed(text_.substr(position, end - position)));
  return end;
}

/// It reads nothing if more follows the closing quote: then the quotes are part of the text.
std::size_t RecordSplitter::read_quoted(std::size_t quote) {
  std::size_t close = text_.find('"', quote + 1);
  while (close != std::string_view::npos && text_.substr(close).starts_with("\"\"")) {
    close = text_.find('"', close + 2);
  }
  if (close == std::string_view::npos) {
    record_.has_open_quote = true;
    record_.cells.push_back(text_.substr(quote));
    return text_.size();
  }
  const std::size_t end = end_of_cell(close + 1);
  if (after_padding(close + 1) < end) {
    return std::string_view::npos;
  }
  std::string_view inside = text_.substr(quote + 1, close - quote - 1);
  inner_lines_ += static_cast<std::size_t>(std::ranges::count(inside, '\n'));
  if (inside.contains('"')) {
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) {
      plain += inside[i];
    }
    inside = plain;
  }
  record_.cells.push_back(text::trimmed(inside));
  return end;
}

std::size_t RecordSplitter::after_padding(std::size_t position) const {
  while (position < text_.size() &&
         (text_[position] == ' ' || (text_[position] == '\t' && separator_.character != '\t'))) {
    ++position;
  }
  return position;
}

std::size_t RecordSplitter::end_of_cell(std::size_t position) const {
  const char separator = separator_.character;
  const char other = separator == ' ' ? '\t' : separator;
  for (; position < text_.size(); ++position) {
    const char c = text_[position];
    if (c != separator && c != other && c != '\n' && c != '\r') [[likely]] {
      continue;
    }
    if (c != ' ' || after_padding(position) - position >= separator_.least_spaces) {
      break;
    }
  }
  return position;
}

bool RecordSplitter::is_line_end(std::size_t position) const {
  return position == text_.size() || text_[position] == '\n' || text_[position] == '\r';
}

void each_record(InputFile& file, Separator separator,
                 const std::function<void(const Record&)>& visit) {
  RecordSplitter splitter(separator);
  file.each_window([&](std::string_view text, bool is_last) {
    return splitter.split(text, is_last, [&](const Record& record) {
      if (record.has_open_quote) {
        throw Error(fmt::format(
            "has a quote in the row on line {} that is never closed. Close or remove it.",
            record.line));
      }
      visit(record);
      return true;
    });
  });
}

}  // namespace switchback::data
