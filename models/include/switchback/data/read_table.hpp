#pragma once

#include <filesystem>
#include <switchback/data/limits.hpp>
#include <switchback/data/table.hpp>

namespace switchback {

/// For text files. What is not given is found from the file.
struct ReadOptions {
  std::optional<char> separator{};  ///< a space stands for any run of spaces and tabs
  std::optional<char> decimal{};    ///< '.' or ','
  /// The line with the columns' names, counting from 1; 0 if there is none.
  std::optional<std::size_t> header_line{};
  /// Columns to read as text, whatever they hold. Those that the file lacks are passed over.
  std::vector<std::string> categorical{};
  /// More texts that stand for a missing value, besides nothing, NA, N/A, NaN, null and ?.
  std::vector<std::string> missing{};
  /// Texts that are categories in a column of text, although they usually stand for a missing
  /// value.
  std::vector<std::string> not_missing{};
  /// Whether a row of empty cells between others is a row of missing values, or is passed over.
  bool keeps_empty_rows = false;
};

/// The table in a CSV, TSV, LIBSVM, .npy or IDX file, gzipped or plain, which it tells apart by
/// their content. The path "-" is standard input. docs/data.md has the rules.
Table read_table(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace switchback
