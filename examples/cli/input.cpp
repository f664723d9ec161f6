#include "input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

po::value_semantic* point_value() {
  return po::value<std::vector<std::string>>()->value_name("POINT");
}

sb::Params read_point(const po::variables_map& given, const std::string& name) {
  if (!given.contains(name)) {
    return {};
  }
  return sb::parse_point(joined(given, name));
}

}  // namespace cli
