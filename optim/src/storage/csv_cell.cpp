#include <cctype>
#include <switchback/optim/csv_cell.hpp>

namespace switchback::detail {

namespace {

/// A spreadsheet may take any other cell for a formula, a number or a date.
bool starts_like_a_word(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.empty() ? 'a' : text[0]);
  return first >= 0x80 || first == '_' || std::isalpha(first) != 0;
}

}  // namespace

std::string text_cell(std::string_view text) {
  std::string cell = starts_like_a_word(text) ? "" : "'";
  for (const char character : text) {
    cell.append(character == '"' ? 2 : 1, character);
  }
  return cell.find_first_of("\",;\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace switchback::detail
