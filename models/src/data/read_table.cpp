#include <fmt/format.h>

#include <switchback/error.hpp>
#include <switchback/ops/shape.hpp>

#include "data/binary_array.hpp"
#include "data/readers.hpp"

namespace switchback {
namespace data {
namespace {

/// Each item along the first axis is a row.
TableParts parts_of(const Tensor& array, const std::string& name) {
  if (array.dimension() == 0 || array.size() == 0) {
    throw Error("has no rows of numbers. Save an array with a row for each example.");
  }
  const std::size_t width = array.size() / array.shape()[0];
  require_few_columns(width);
  TableParts parts{array.dimension() == 2 ? array : reshape(array, {-1, width}), {}, {name}};
  while (parts.columns.size() < width) {
    parts.columns.push_back(unnamed_column(parts.columns.size()));
  }
  return parts;
}

TableParts read_parts(InputFile& file, const ReadOptions& options, const std::string& name) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::string_view start = file.ahead(InputFile::window_bytes);
  if (starts_like_npy(start)) {
    return parts_of(read_npy(file, DType::float64), name);
  }
  if (starts_like_idx(start)) {
    return parts_of(read_idx(file, DType::float64), name);
  }
  if (start.contains('\0')) {
    throw Error(
        "is not UTF-8 text, since it has zero bytes. If it is UTF-16, a workbook or an archive, "
        "save it as CSV in UTF-8.");
  }
  file.skip(start.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  return !options.separator && starts_like_libsvm(file.ahead(1))
             ? read_libsvm(file, name)
             : read_delimited(file, options, name);
}

}  // namespace

void require_few_columns(std::size_t count) {
  if (count > max_table_columns) {
    throw Error(fmt::format("has {} columns; the limit is {}. Keep fewer features.", count,
                            max_table_columns));
  }
}

Column unnamed_column(std::size_t position) {
  return {.name = fmt::format("column{}", position + 1), .has_name = false};
}

}  // namespace data

Table read_table(const std::filesystem::path& path, const ReadOptions& options) {
  if (options.decimal && *options.decimal != '.' && *options.decimal != ',') {
    throw Error("the decimal mark must be '.' or ','.");
  }
  const std::string name = data::name_of(path);
  data::TableParts parts;
  try {
    data::InputFile file(path);
    parts = data::read_parts(file, options, name);
  } catch (const Error& error) {
    throw Error(fmt::format("{} {}", name, error.what()));
  }
  return {parts.values, std::move(parts.columns), std::move(parts.source)};
}

}  // namespace switchback
