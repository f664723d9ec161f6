#include <fmt/format.h>

#include <numeric>
#include <switchback/autodiff.hpp>
#include <switchback/data/dataset.hpp>

#include "data/selection.hpp"
#include "text/words.hpp"

namespace switchback {
namespace {

void require_finite(std::string_view name, const Tensor& values) {
  // A sum is finite only if its terms are, and it is the quickest pass over them.
  if (!std::isfinite(sum(0 * values).item())) {
    const auto position = static_cast<std::size_t>(argmin(isfinite(values)).item());
    throw Error(fmt::format("Dataset: row {} of the {} is not finite. Correct it or leave it out.",
                            position / (values.size() / values.shape()[0]), name));
  }
}

void require_one_for_each_row(std::string_view name, const Tensor& values, const Tensor& X) {
  if (X.dimension() != 2 || values.shape() != Shape{X.shape()[0]} || values.size() == 0) {
    throw Error(fmt::format(
        "Dataset: the features have the shape {} and the {} {}. Give a matrix (n, p) and a vector "
        "(n), with at least one row.",
        X.shape(), name, values.shape()));
  }
  require_finite(name, values);
}

void drop_weightless_rows(Dataset& data) {
  if (!data.weights || amin(*data.weights).item() > 0) {
    return;
  }
  if (amin(*data.weights) < 0 || amax(*data.weights) == 0) {
    throw Error(fmt::format("the weights run from {} to {}. None may be negative, nor all 0.",
                            amin(*data.weights), amax(*data.weights)));
  }
  const std::size_t before = data.rows();
  data = data.take(arange(before)[*data.weights > 0]);
  data.notes.push_back(
      fmt::format("Left out: {} of weight 0.", text::counted(before - data.rows(), "row")));
}

/// A slip of the pen makes such a category.
void note_lone_categories(const Column& column, const Tensor& codes,
                          std::vector<std::string>& notes) {
  constexpr std::size_t enough_rows = 20;
  if (!column.is_text() || codes.size() < enough_rows) {
    return;
  }
  const Tensor counts =
      scatter_add(zeros({column.categories.size()}), cast<std::int64_t>(codes), 1);
  std::vector<std::string> lone;
  for (std::size_t k = 0; k < counts.size(); ++k) {
    if (counts.elements<double>()[k] == 1) {
      lone.push_back(column.categories[k]);
    }
  }
  if (!lone.empty()) {
    notes.push_back(fmt::format("Just one row has {} in the column {}. Check the spelling.",
                                text::quoted_list(lone), text::quoted(column.name)));
  }
}

Tensor sorted_indices(std::span<std::int64_t> indices) {
  std::ranges::sort(indices);
  return Tensor::generate<std::int64_t>({indices.size()},
                                        [&](auto all) { std::ranges::copy(indices, all.begin()); });
}

}  // namespace

Dataset::Dataset(const Tensor& features, const Tensor& targets,
                 const std::optional<Tensor>& row_weights)
    : schema{{}, {"y"}}, X(cast<double>(features)), y(cast<double>(targets)) {
  require_one_for_each_row("targets", y, X);
  require_finite("features", X);
  while (schema.features.size() < X.shape()[1]) {
    schema.features.push_back({fmt::format("x{}", schema.features.size() + 1)});
  }
  if (row_weights) {
    require_one_for_each_row("weights", weights.emplace(cast<double>(*row_weights)), X);
  }
  drop_weightless_rows(*this);
}

Dataset::Dataset(const Tensor& sample) : Dataset(zeros({sample.size(), 0}), sample) {}

Dataset::Dataset(const Table& table, const Variables& variables) : notes(table.source().notes) {
  const data::Roles roles = data::assign_roles(table, variables, notes);
  const std::vector<std::size_t> kept = data::complete_rows(table, roles.all(), notes);
  if (kept.empty()) {
    throw Error(fmt::format(
        "{} has no row with a value in each column that is used. {} Choose other features.",
        table.source().name, notes.back()));
  }
  rows_left_out = table.rows() - kept.size();
  X = data::extract(table, kept, roles.features, schema.features);
  const auto vector_of = [&](std::size_t position, Column& column) {
    std::vector<Column> columns;
    const Tensor values = flatten(data::extract(table, kept, {&position, 1}, columns));
    column = std::move(columns[0]);
    return values;
  };
  y = roles.target ? vector_of(*roles.target, schema.target) : zeros({kept.size()});
  if (Column column; roles.weights) {
    weights = vector_of(*roles.weights, column);
  }
  for (std::size_t j = 0; j < schema.features.size(); ++j) {
    note_lone_categories(schema.features[j], view(X, xt::all(), j), notes);
  }
  note_lone_categories(schema.target, y, notes);
  if (std::ranges::none_of(table.columns(), &Column::has_name)) {
    schema.unnamed_width = table.columns().size();
  }
  drop_weightless_rows(*this);
}

Dataset Dataset::take(const Tensor& indices) const {
  Dataset part = *this;
  part.X = X[indices];
  part.y = y[indices];
  if (weights) {
    part.weights = (*weights)[indices];
  }
  return part;
}

Split split(const Dataset& data, double test_share, std::uint64_t seed) {
  const auto rows = static_cast<double>(data.rows());
  const double test_rows = std::round(test_share * rows);
  if (!(test_rows >= 1 && test_rows < rows)) {  // NOLINT(readability-simplify-boolean-expr): or NaN
    throw Error(fmt::format("a test share of {} of {} leaves one part empty. Give one such as 0.2.",
                            test_share, text::counted(data.rows(), "row")));
  }
  std::vector<std::int64_t> order(data.rows());
  std::ranges::iota(order, 0);
  Random(seed).shuffle(order);
  const auto count = static_cast<std::size_t>(test_rows);
  return {data.take(sorted_indices(std::span(order).subspan(count))),
          data.take(sorted_indices(std::span(order).first(count)))};
}

}  // namespace switchback
