// The rows and columns that a model is fitted to.
#pragma once

#include <cstdint>
#include <switchback/data/table.hpp>

namespace switchback {

/// The most categories that a feature may have, and the most classes.
inline constexpr std::size_t max_categories = 1000;

/// Which columns of a table play which part.
struct Variables {
  std::string target{};
  /// By default all the others, but for row numbers, ids and dates.
  std::optional<std::vector<std::string>> features{};
  std::string weights{};
};

/// What a model needs to know of its data's columns. Categories are in sorted order.
struct Schema {
  std::vector<Column> features;
  Column target;
  /// Of a table with no header, whose columns count by position: how many there were. Else 0.
  std::size_t unnamed_width = 0;
};

/// Every number in it is finite, and every weight positive.
struct Dataset {
  /// A matrix of `features` with a row for each of the `targets`. They are named x1, x2, ... and y.
  /// Rows of weight 0 are left out.
  Dataset(const Tensor& features, const Tensor& targets,
          const std::optional<Tensor>& row_weights = std::nullopt);
  /// A sample with no features.
  explicit Dataset(const Tensor& sample);
  /// Rows with a missing value in a used column are left out.
  Dataset(const Table& table, const Variables& variables);

  [[nodiscard]] std::size_t rows() const { return y.size(); }
  /// The rows that the int64 `indices` name.
  [[nodiscard]] Dataset take(const Tensor& indices) const;

  Schema schema;
  /// A column for each feature; one of text holds its categories' numbers.
  Tensor X;  // NOLINT(readability-identifier-naming): as in the formulas
  Tensor y;
  std::optional<Tensor> weights;
  std::size_t rows_left_out = 0;
  std::vector<std::string> notes;  ///< what was left out, and why
};

struct Split {
  Dataset train;
  Dataset test;
};

/// Sets a random `test_share` of the rows aside. Both parts keep the rows' order.
Split split(const Dataset& data, double test_share, std::uint64_t seed = 0);

}  // namespace switchback
