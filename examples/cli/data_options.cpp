#include "data_options.hpp"

#include <fmt/format.h>

#include "input.hpp"

namespace cli {
namespace {

std::optional<char> read_character(const po::variables_map& given, const std::string& name) {
  if (!given.contains(name)) {
    return std::nullopt;
  }
  const auto typed = given[name].as<std::string>();
  if (typed == "tab" || typed == "\\t") {
    return '\t';
  }
  if (typed == "space") {
    return ' ';
  }
  if (typed.size() != 1) {
    throw po::error(
        fmt::format("--{} is '{}', but must be one character, tab or space.", name, typed));
  }
  return typed[0];
}

}  // namespace

void add_data_options(po::options_description_easy_init add) {
  add("separator", text_value("C"), "the character between cells, or tab or space");
  add("decimal", text_value("C"), "the decimal mark: . or ,");
  add("header-line", number_value("N"), "the line with the columns' names");
  add("no-header", "there is none; the columns are column1, column2, ...");
  add("categorical", list_value("NAMES"), "columns to take for categories, whatever they hold");
  add("missing", list_value("TEXTS"), "more texts that stand for a missing value");
  add("not-missing", list_value("TEXTS"), "texts such as NA that are categories instead");
}

switchback::ReadOptions read_data_options(const po::variables_map& given) {
  switchback::ReadOptions options{.separator = read_character(given, "separator"),
                                  .decimal = read_character(given, "decimal"),
                                  .categorical = read_list(given, "categorical"),
                                  .missing = read_list(given, "missing"),
                                  .not_missing = read_list(given, "not-missing")};
  read_count(given, "header-line", options.header_line);
  if (given.contains("no-header")) {
    if (options.header_line) {
      throw po::error("--no-header and --header-line contradict each other. Give one.");
    }
    options.header_line = 0;
  }
  return options;
}

}  // namespace cli
