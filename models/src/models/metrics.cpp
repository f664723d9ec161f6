#include <switchback/autodiff.hpp>
#include <switchback/models/metrics.hpp>
#include <switchback/text/text_table.hpp>

#include "formula/syntax/source.hpp"
#include "models/classes.hpp"
#include "models/shapes.hpp"

namespace switchback {
namespace {

Tensor as_classes(std::string_view name, const Tensor& values, std::size_t count) {
  if (!all(values >= 0 && values < count && values == floor(values))) {
    throw Error(fmt::format("{}: the classes run from {} to {}. Give whole numbers from 0 to {}.",
                            name, amin(values), amax(values), count - 1));
  }
  return flatten(cast<std::int64_t>(values));
}

void require_same_columns(const Model& model, const Dataset& data) {
  const auto is_same = [](const Column& a, const Column& b) {
    return a.categories == b.categories;
  };
  if (!std::ranges::equal(model.schema().features, data.schema.features, is_same) ||
      !is_same(model.schema().target, data.schema.target)) {
    throw Error(
        "evaluate: the data's columns or categories are not the model's. Split one Dataset, or use "
        "predict on the table.");
  }
}

/// A class that the model has never seen is one more, which it never predicts.
Metrics of_classifier(const Model& model, const Dataset& data) {
  std::vector<double> classes = model.classes();
  for (const double value : models::distinct_values(data.y)) {
    if (!std::ranges::binary_search(model.classes(), value)) {
      classes.push_back(value);
    }
  }
  const Tensor actual = models::positions_among(data.y, classes);
  const Tensor predicted = models::positions_among(model.predict(data.X), classes);
  Metrics metrics{.rows = data.rows(),
                  .accuracy = accuracy(predicted, actual),
                  .confusion = confusion_matrix(predicted, actual, classes.size())};
  for (const double value : classes) {
    metrics.classes.push_back(model.label(value));
  }
  if (model.has_probabilities()) {
    const Tensor unseen = zeros({data.rows(), classes.size() - model.classes().size()});
    metrics.log_loss = log_loss(concatenate({model.probabilities(data.X), unseen}, 1), actual);
  }
  return metrics;
}

}  // namespace

double accuracy(const Tensor& predicted, const Tensor& actual) {
  models::require_alike("accuracy", predicted.shape(), actual.shape());
  return mean(predicted == actual).item();
}

Tensor confusion_matrix(const Tensor& predicted, const Tensor& actual, std::size_t classes) {
  models::require_alike("confusion_matrix", predicted.shape(), actual.shape());
  const Tensor cells = as_classes("confusion_matrix", actual, classes) * classes +
                       as_classes("confusion_matrix", predicted, classes);
  return reshape(scatter_add(zeros({classes * classes}, DType::int64), cells, 1),
                 {classes, classes});
}

double log_loss(const Tensor& probabilities, const Tensor& actual) {
  const Tensor table =
      probabilities.dimension() == 1 ? stack({1 - probabilities, probabilities}, 1) : probabilities;
  models::require_alike("log_loss", {table.shape(0)}, actual.shape());
  const Tensor classes = as_classes("log_loss", actual, table.shape(1));
  return -mean(log(take_along_axis(table, expand_dims(classes, 1)))).item();
}

double rmse(const Tensor& predicted, const Tensor& actual) {
  models::require_alike("rmse", predicted.shape(), actual.shape());
  const Tensor errors = predicted - actual;
  return (norm(errors) / std::sqrt(errors.size())).item();
}

double r_squared(const Tensor& predicted, const Tensor& actual) {
  const double spread = stddev(actual).item();
  const double share = rmse(predicted, actual) / spread;
  return amin(actual) == amax(actual) ? NAN : 1 - share * share;
}

Metrics evaluate(const Model& model, const Dataset& data) {
  if (model.is_density()) {
    const Tensor sample = data.X.size() == 0 ? expand_dims(data.y, 1) : data.X;
    return {.rows = data.rows(), .log_loss = -mean(model.predict(sample)).item()};
  }
  require_same_columns(model, data);
  if (model.is_classifier()) {
    return of_classifier(model, data);
  }
  const Tensor predicted = model.predict(data.X);
  return {.rows = data.rows(),
          .rmse = rmse(predicted, data.y),
          .r_squared = r_squared(predicted, data.y)};
}

std::string to_string(const Metrics& metrics) {
  constexpr std::size_t most_listed = 20;
  std::string text = fmt::format("{:<16} {}", "rows", metrics.rows);
  for (const auto& [label, number] :
       {std::pair("accuracy", metrics.accuracy), std::pair("log loss", metrics.log_loss),
        std::pair("RMSE", metrics.rmse), std::pair("R squared", metrics.r_squared)}) {
    text += number ? fmt::format("\n{:<16} {:.6g}", label, *number) : "";
  }
  if (metrics.confusion && metrics.classes.size() <= most_listed) {
    TextTable table("actual \\ predicted", metrics.classes);
    for (std::size_t j = 0; j < metrics.classes.size(); ++j) {
      const Tensor counts = cast<double>(view(*metrics.confusion, xt::all(), j));
      table.add_column(language::shown(metrics.classes[j]), counts.elements<double>());
    }
    text += "\n\n" + table.text();
    text.pop_back();
  }
  return text;
}

}  // namespace switchback
