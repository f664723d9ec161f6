#include <fmt/format.h>

#include <switchback/models/model.hpp>

#include "command.hpp"
#include "data_options.hpp"
#include "json.hpp"

namespace cli {
namespace {

namespace sb = switchback;

void print_json(const sb::Model& model, const sb::Predictions& found) {
  const bool has_labels = model.is_classifier() && model.schema().target.is_text();
  const auto json_of_value = [&](double value) {
    return has_labels && !std::isnan(value) ? Json(model.label(value)) : json_of(value);
  };
  Json object{
      {"predictions", Json::array()}, {"rows", found.values.size()}, {"notes", found.notes}};
  for (const double value : found.values.elements<double>()) {
    object["predictions"].push_back(json_of_value(value));
  }
  for (const double value : model.classes()) {
    object["classes"].push_back(json_of_value(value));
  }
  if (found.probabilities) {
    object["probabilities"] = json_of(*found.probabilities);
  }
  print(object);
}

void print_notes(std::span<const std::string> notes) {
  constexpr std::size_t most = 20;
  for (const std::string& note : notes.first(std::min(notes.size(), most))) {
    fmt::print(stderr, "switchback: {}\n", note);
  }
  if (notes.size() > most) {
    fmt::print(stderr, "switchback: --json lists {} more like these.\n", notes.size() - most);
  }
}

Exit run(const po::variables_map& given) {
  const sb::Model model = sb::Model::load(given["MODEL"].as<std::string>());
  const sb::Table table =
      model.read_table(given["DATA"].as<std::string>(), read_data_options(given));
  sb::Predictions found = model.predict(table);
  found.notes.insert_range(found.notes.begin(), table.source().notes);
  if (given.contains("json")) {
    print_json(model, found);
  } else {
    fmt::print("{}", model.to_csv(found));
  }
  print_notes(found.notes);
  return Exit::success;
}

const Registration registration({
    .name = "predict",
    .summary = "Prints a saved model's predictions as CSV, a row for each row.",
    .operands = {"MODEL", "DATA"},
    .usage = "MODEL DATA [OPTIONS]",
    .example = "model.json new.csv",
    .add_options = add_data_options,
    .run = run,
});

}  // namespace
}  // namespace cli
