#pragma once

#include <boost/test/unit_test.hpp>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace support {

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::istringstream stream(text);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) {
    parts.push_back(part);
  }
  return parts;
}

/// The cells of a tab-separated file in this folder, without its heading.
inline std::vector<std::vector<std::string>> read_table(const std::string& name) {
  std::ifstream file(FORMULA_TESTS_FOLDER "/" + name);
  std::string line;
  std::getline(file, line);
  std::vector<std::vector<std::string>> rows;
  while (std::getline(file, line)) {
    rows.push_back(split(line, '\t'));
  }
  BOOST_TEST_REQUIRE(!rows.empty());
  return rows;
}

}  // namespace support
