#include "input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/trim.hpp>
#include <boost/tokenizer.hpp>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <switchback/formula/point.hpp>

namespace cli {

namespace sb = switchback;

sb::Formula read_formula(const po::variables_map& given, const std::string& name) {
  std::string text = given[name].as<std::string>();
  if (text == "-") {
    // One byte past the limit is enough to be refused.
    text.resize(sb::Formula::max_length + 1);
    std::cin.read(text.data(), static_cast<std::streamsize>(text.size()));
    text.resize(static_cast<std::size_t>(std::cin.gcount()));
  }
  return sb::Formula(text);
}

std::string joined(const po::variables_map& given, const std::string& name) {
  return fmt::format("{}", fmt::join(given[name].as<std::vector<std::string>>(), ","));
}

po::value_semantic* text_value(const char* name) {
  return po::value<std::string>()->value_name(name);
}

po::value_semantic* number_value(const char* name) {
  return po::value<double>()->value_name(name);
}

po::value_semantic* list_value(const char* name) {
  return po::value<std::vector<std::string>>()->value_name(name);
}

std::vector<std::string> read_list(const po::variables_map& given, const std::string& name) {
  std::vector<std::string> words;
  if (given.contains(name)) {
    using Commas = boost::escaped_list_separator<char>;
    const std::string all = joined(given, name);
    for (const std::string& word : boost::tokenizer(all, Commas("", ",", "\""))) {
      words.push_back(boost::algorithm::trim_copy(word));
    }
  }
  std::erase(words, "");
  return words;
}

std::size_t as_count(double typed, const std::string& name) {
  if (typed < 0 || typed > 1e18 || typed != std::floor(typed)) {
    throw po::error(
        fmt::format("--{} is {}, but must be a whole number from 0 to 1e18.", name, typed));
  }
  return static_cast<std::size_t>(typed);
}

void require_folder(const po::variables_map& given, const std::string& name) {
  const std::filesystem::path file = given.contains(name) ? given[name].as<std::string>() : "";
  if (file.has_parent_path() && !std::filesystem::is_directory(file.parent_path())) {
    throw po::error(fmt::format("--{}: there is no folder {}. Make it, or give another path.", name,
                                file.parent_path().string()));
  }
}

po::value_semantic* point_value() {
  return list_value("POINT");
}

sb::Params read_point(const po::variables_map& given, const std::string& name) {
  if (!given.contains(name)) {
    return {};
  }
  return sb::parse_point(joined(given, name));
}

}  // namespace cli
