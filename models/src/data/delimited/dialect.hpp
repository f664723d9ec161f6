// How a file parts its cells and writes its numbers, judged by its first rows.
#pragma once

#include <switchback/data/read_table.hpp>

#include "data/delimited/numbers.hpp"
#include "data/delimited/records.hpp"

namespace switchback::data {

struct SampleRow {
  std::vector<std::string> cells;
  std::size_t line;
};

struct Dialect {
  Separator separator;
  std::vector<SampleRow> sample;
  bool is_sample_whole = false;
  std::size_t width = 0;  ///< the usual number of cells
  NumberStyle numbers{};
};

/// It uses up none of the file.
Dialect find_dialect(InputFile& file, const ReadOptions& options);

}  // namespace switchback::data
