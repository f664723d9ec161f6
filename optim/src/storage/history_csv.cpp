#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <switchback/error.hpp>
#include <switchback/optim/history_csv.hpp>
#include <switchback/tape/flat.hpp>

namespace switchback::detail {

namespace {

/// A spreadsheet may take any other cell for a formula, a number or a date.
bool starts_like_a_word(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.empty() ? 'a' : text[0]);
  return first >= 0x80 || first == '_' || std::isalpha(first) != 0;
}

std::string text_cell(std::string_view text) {
  std::string cell = starts_like_a_word(text) ? "" : "'";
  for (const char character : text) {
    cell.append(character == '"' ? 2 : 1, character);
  }
  return cell.find_first_of("\",;\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace

std::string history_csv(const std::vector<Snapshot<Params>>& history) {
  if (history.empty()) {
    throw Error("the run kept no history. Run it with the option .history = true.");
  }
  std::string text = "iteration,value,largest_gradient,step";
  const Flat<Params> first(history[0].x);
  for (std::size_t i = 0; i < first.layout().size(); ++i) {
    text += ',' + text_cell(first.name(i));
  }
  for (std::size_t iteration = 0; const auto& [x, value, largest_gradient, step] : history) {
    text += fmt::format("\n{},{},{},{}", iteration++, value, largest_gradient, step);
    for (const double element : Flat<Params>(x).start()) {
      text += fmt::format(",{}", element);
    }
  }
  return text + '\n';
}

}  // namespace switchback::detail
