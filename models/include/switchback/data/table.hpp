#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <switchback/tape/params.hpp>
#include <vector>

namespace switchback {

struct Column {
  std::string name;
  /// Of a column of text, whose values count them from 0. Empty for numbers.
  std::vector<std::string> categories{};
  /// Why it cannot be used, such as a stray word among numbers; empty if it can.
  std::string fault{};
  bool has_name = true;  ///< if not, `name` is made from its position, as in column3

  [[nodiscard]] bool is_text() const { return !categories.empty(); }
};

/// Where a table came from, for messages.
struct TableSource {
  std::string name = "the table";
  std::vector<std::size_t> lines{};  ///< of each row in a text file
  std::vector<std::string> notes{};  ///< what was left out
  /// Whether the format leaves out zeros, so that a column which is not there holds only those.
  bool is_sparse = false;
};

/// Named columns, in one float64 matrix. A missing value is NaN.
///
/// A name matches exactly or, failing that, apart from letter case, spaces and punctuation.
/// A column's position, counting from 1, serves as its name too.
class Table {
 public:
  /// `values` has a column for each of `columns`.
  Table(const Tensor& values, std::vector<Column> columns, TableSource source = {});
  /// From vectors of one length: `Table({{"x", xs}, {"y", ys}})`.
  explicit Table(const Params& columns);

  [[nodiscard]] std::size_t rows() const { return values_.shape()[0]; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const TableSource& source() const { return source_; }
  /// All the cells, those of faulty columns included.
  [[nodiscard]] const Tensor& values() const { return values_; }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// Throws, listing the names, if there is no such column.
  [[nodiscard]] std::size_t position_of(std::string_view name) const;

  /// One column as a vector. Throws its fault, if it has one.
  Tensor operator[](std::string_view name) const;

  /// A cell's text or number; empty if it is missing.
  [[nodiscard]] std::string text(std::size_t row, std::size_t column) const;
  /// For a message, as in "'data.csv', line 7".
  [[nodiscard]] std::string place(std::size_t row) const;

 private:
  Tensor values_;
  std::vector<Column> columns_;
  TableSource source_;
  std::vector<std::size_t> by_name_;  ///< positions, in the order of the names
};

}  // namespace switchback
