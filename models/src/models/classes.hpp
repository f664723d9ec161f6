// Between a target's values and classes that count from 0.
#pragma once

#include <span>
#include <switchback/data/dataset.hpp>

namespace switchback::models {

/// In ascending order.
std::vector<double> distinct_values(const Tensor& values);

/// The int64 position of each value in `levels`; -1 where it is not among them.
Tensor positions_among(const Tensor& values, std::span<const double> levels);

Tensor vector_of(std::span<const double> values);

struct Classes {
  std::vector<double> values;
  Tensor indicators;  ///< a column for each class, with 1 in its rows and 0 elsewhere

  /// With -1 for 0. Of two classes only the second has a column, which is then a vector.
  [[nodiscard]] Tensor signs() const;
};

/// Whether the target is text, or a few whole numbers.
bool looks_like_classes(const Dataset& data);

/// Throws unless the target has two classes or more, and is no measurement.
Classes classes_of(const Dataset& data, std::string_view model);

/// Throws if the target is text.
void require_numeric_target(const Dataset& data, std::string_view model);

}  // namespace switchback::models
