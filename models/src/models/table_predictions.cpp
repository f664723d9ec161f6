// A model's predictions for a table, whose columns and categories it finds by name.
#include <fmt/ranges.h>

#include <map>
#include <switchback/autodiff.hpp>
#include <switchback/models/model.hpp>
#include <switchback/optim/csv_cell.hpp>

#include "data/delimited/numbers.hpp"
#include "text/words.hpp"

namespace switchback {
namespace {

/// Exactly or, if just one fits so, in another letter case or as another spelling of its number.
std::optional<std::size_t> find_category(const Column& feature, const std::string& cell) {
  const std::vector<std::string>& known = feature.categories;
  const auto is_alike = [&](const std::string& each) {
    const std::optional<double> number = data::parse_number(each, {});
    return text::lower_case(each) == text::lower_case(cell) ||
           (number && number == data::parse_number(cell, {}));
  };
  auto found = std::ranges::find(known, cell);
  if (found == known.end() && std::ranges::count_if(known, is_alike) == 1) {
    found = std::ranges::find_if(known, is_alike);
  }
  return found == known.end() ? std::nullopt
                              : std::optional(static_cast<std::size_t>(found - known.begin()));
}

/// Reads one feature out of a table. What a model cannot use becomes NaN.
class FeatureReader {
 public:
  FeatureReader(const Table& table, const Column& feature) : table_(table), feature_(feature) {
    if (table.source().is_sparse && !table.find(feature.name) && feature.name.starts_with('x')) {
      return;
    }
    const Column& column = table.columns()[position_.emplace(table.position_of(feature.name))];
    if (!column.fault.empty()) {
      throw Error(column.fault);
    }
    if (column.is_text() && !feature.is_text()) {
      throw Error(fmt::format(
          "{}: the column {} holds text such as {}, but the model needs numbers. Correct it.",
          table.source().name, text::quoted(column.name), text::quoted(column.categories[0])));
    }
  }

  double read(std::span<const double> cells, std::size_t row) {
    const double cell = position_ ? cells[*position_] : 0;
    if (!std::isfinite(cell)) {
      first_gap_ = gaps_++ == 0 ? row : first_gap_;
      return NAN;
    }
    if (!feature_.is_text() || !position_) {
      return cell;
    }
    auto [entry, is_new] = seen_.try_emplace(cell, Category{std::nullopt, row});
    if (is_new) {
      entry->second.code = find_category(feature_, table_.text(row, *position_));
    }
    ++entry->second.rows;
    const std::optional<std::size_t> code = entry->second.code;
    return code ? static_cast<double>(*code) : NAN;
  }

  void add_notes(std::vector<std::string>& notes) const {
    const auto note = [&](std::size_t row, std::size_t count, const std::string& cause) {
      notes.push_back(fmt::format("{}, column {}: {}, so there is no prediction for {}.",
                                  table_.place(row), text::quoted(feature_.name), cause,
                                  text::counted(count, "row")));
    };
    if (gaps_ != 0) {
      note(first_gap_, gaps_, "a value is missing or infinite");
    }
    for (const auto& [cell, category] : seen_) {
      if (!category.code) {
        note(category.first_row, category.rows,
             fmt::format("the model has not seen the category {}",
                         text::quoted(table_.text(category.first_row, position_.value()))));
      }
    }
  }

 private:
  struct Category {
    std::optional<std::size_t> code;
    std::size_t first_row;
    std::size_t rows = 0;
  };

  const Table& table_;
  const Column& feature_;
  std::optional<std::size_t> position_;  ///< none for a column of zeros that a sparse file left out
  std::map<double, Category> seen_;
  std::size_t gaps_ = 0;
  std::size_t first_gap_ = 0;
};

void require_same_positions(const Schema& schema, const Table& table) {
  const std::size_t width = table.columns().size();
  if (schema.unnamed_width == 0 || width == schema.unnamed_width) {
    return;
  }
  if (width + 1 != schema.unnamed_width ||
      schema.target.name != fmt::format("column{}", width + 1)) {
    throw Error(
        fmt::format("{} has {}, but the model's data had {} and no header, so they are matched by "
                    "position. Keep them all, the target's too.",
                    table.source().name, text::counted(width, "column"), schema.unnamed_width));
  }
}

/// With NaN in the rows that are not `kept`.
Tensor spread(const Tensor& values, const Tensor& kept, std::size_t rows) {
  Shape shape = values.shape();
  shape[0] = rows;
  return update(broadcast(double{NAN}, shape), values, kept);
}

}  // namespace

Predictions Model::predict(const Table& table) const {
  require_same_positions(schema(), table);
  std::vector<FeatureReader> readers;
  for (const Column& feature : schema().features) {
    readers.emplace_back(table, feature);
  }
  const std::size_t width = table.columns().size();
  const Tensor all_rows =
      Tensor::generate<double>({table.rows(), readers.size()}, [&](std::span<double> cells) {
        auto next = cells.begin();
        for (std::size_t row = 0; row < table.rows(); ++row) {
          const std::span given = table.values().elements<double>().subspan(row * width, width);
          next = std::ranges::transform(readers, next, [&](auto& reader) {
                   return reader.read(given, row);
                 }).out;
        }
      });
  const Tensor kept = arange(table.rows())[!any(isnan(all_rows), 1)];
  const Tensor X = kept.size() == table.rows() ? all_rows : all_rows[kept];
  Predictions predictions{spread(predict(X), kept, table.rows()), {}, {}};
  if (has_probabilities()) {
    predictions.probabilities = spread(probabilities(X), kept, table.rows());
  }
  for (const FeatureReader& reader : readers) {
    reader.add_notes(predictions.notes);
  }
  return predictions;
}

Table Model::read_table(const std::filesystem::path& path, ReadOptions options) const {
  for (const Column& feature : schema().features) {
    if (feature.is_text()) {
      options.categorical.push_back(feature.name);
      std::ranges::copy_if(feature.categories, std::back_inserter(options.not_missing),
                           [](const std::string& category) { return data::is_missing(category); });
    }
  }
  options.keeps_empty_rows = true;
  return switchback::read_table(path, options);
}

std::string Model::to_csv(const Predictions& predictions) const {
  std::string csv = is_density() ? "log_density" : "prediction";
  const std::size_t width = predictions.probabilities ? classes().size() : 0;
  for (std::size_t k = 0; k < width; ++k) {
    csv += ',' + detail::text_cell(fmt::format("p({})", label(classes()[k])));
  }
  const std::span values = predictions.values.elements<double>();
  const bool has_labels = is_classifier() && schema().target.is_text();
  for (std::size_t row = 0; row < values.size(); ++row) {
    // An empty line would be skipped by most readers, and the rows would no longer line up.
    if (std::isnan(values[row])) {
      csv += "\nNA" + std::string(width, ',');
      continue;
    }
    csv += '\n' + (has_labels ? detail::text_cell(label(values[row])) : label(values[row]));
    if (predictions.probabilities) {
      csv += fmt::format(",{}", fmt::join(predictions.probabilities->elements<double>().subspan(
                                              row * width, width),
                                          ","));
    }
  }
  return csv + '\n';
}

}  // namespace switchback
