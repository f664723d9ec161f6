// Where a file's names and its data begin, and which of its columns hold text.
#pragma once

#include "data/delimited/dialect.hpp"

namespace switchback::data {

struct Layout {
  std::vector<std::string> names;  ///< one for each column, and empty where it has none
  std::size_t first_line = 0;      ///< of the data
  std::vector<std::string> notes;
};

Layout find_layout(const Dialect& dialect, const ReadOptions& options);

/// The cells of one column in the sample's rows of the usual width, from a line on.
struct Census {
  std::size_t numbers = 0;
  std::size_t words = 0;
};

std::vector<Census> take_census(const Dialect& dialect, std::size_t first_line,
                                const ReadOptions& options);

}  // namespace switchback::data
