// Choosing a table's columns and rows. What is left out is added to `notes`.
#pragma once

#include <span>
#include <switchback/data/dataset.hpp>

namespace switchback::data {

using Positions = std::span<const std::size_t>;

struct Roles {
  std::vector<std::size_t> features;
  std::optional<std::size_t> target;
  std::optional<std::size_t> weights;

  [[nodiscard]] std::vector<std::size_t> all() const;
};

Roles assign_roles(const Table& table, const Variables& variables, std::vector<std::string>& notes);

/// Those with a value in each of the `columns`. Throws for infinity.
std::vector<std::size_t> complete_rows(const Table& table, Positions columns,
                                       std::vector<std::string>& notes);

/// The matrix of these rows and columns. `described` gets each column, with just the categories
/// that are in it, sorted.
Tensor extract(const Table& table, Positions rows, Positions columns,
               std::vector<Column>& described);

}  // namespace switchback::data
