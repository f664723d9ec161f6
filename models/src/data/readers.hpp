// The formats of text that `read_table` tells apart. Errors leave naming the file to the caller.
#pragma once

#include <switchback/data/read_table.hpp>

#include "data/input_file.hpp"

namespace switchback::data {

/// What a Table is made from.
struct TableParts {
  Tensor values;
  std::vector<Column> columns;
  TableSource source;
};

TableParts read_delimited(InputFile& file, const ReadOptions& options, const std::string& name);

bool starts_like_libsvm(std::string_view text);
TableParts read_libsvm(InputFile& file, const std::string& name);

/// Throws past the limit.
void require_few_columns(std::size_t count);

/// A column that is named after its position, which counts from 0.
Column unnamed_column(std::size_t position);

}  // namespace switchback::data
