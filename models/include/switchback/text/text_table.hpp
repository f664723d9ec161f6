// Results for people.
#pragma once

#include <span>
#include <string>
#include <switchback/tape/params.hpp>
#include <vector>

namespace switchback {

/// To 10 significant digits.
std::string text_of(double number);

/// What a formula calls each element of `params`: x, v[0], m[0,1].
std::vector<std::string> element_names(const Params& params);
/// The elements, in the same order.
std::vector<double> elements_of(const Params& params);

/// Named rows, and columns of numbers whose decimal points line up.
class TextTable {
 public:
  TextTable(std::string heading, std::vector<std::string> row_names);

  /// Takes one number for each row.
  void add_column(std::string heading, std::span<const double> numbers);
  /// The same for numbers that are text already.
  void add_column(std::string heading, std::vector<std::string> numbers);

  [[nodiscard]] std::string text() const;

 private:
  void add_cells(std::string heading, std::vector<std::string> cells);

  std::vector<std::string> lines_;
};

}  // namespace switchback
