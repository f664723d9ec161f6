#include <switchback/models/metrics.hpp>

#include "choices.hpp"
#include "command.hpp"
#include "data_options.hpp"
#include "input.hpp"
#include "json.hpp"
#include "model_choice.hpp"
#include "optimizer.hpp"
#include "watch.hpp"

namespace cli {
namespace {

namespace sb = switchback;

struct Report {
  sb::ModelFit fit;
  sb::Metrics training;
  std::optional<sb::Metrics> test;
  std::size_t rows_left_out;
};

sb::FitOptions read_fit_options(const po::variables_map& given, const ChosenModel& model) {
  const auto errors =
      std::to_array<Choice<std::optional<sb::Errors>>>({{"hessian", sb::Errors::hessian},
                                                        {"sandwich", sb::Errors::sandwich},
                                                        {"scores", sb::Errors::scores},
                                                        {"none", std::nullopt}});
  sb::FitOptions options{.standardize = !given.contains("no-standardize"),
                         .run = read_run_options(given)};
  read_number(given, "l1", options.l1);
  read_number(given, "l2", options.l2);
  read_number(given, "level", options.level);
  read_count(given, "epochs", options.epochs);
  read_count(given, "batch-size", options.batch_size);
  read_count(given, "seed", options.seed);
  if (given.contains("errors")) {
    options.errors = choose(errors, "errors", given["errors"].as<std::string>());
  }
  if (given.contains("optimizer") || given.contains("step") || given.contains("momentum")) {
    options.method = read_method(given, model.usual_optimizer);
    if (!options.method && !given.contains("formula")) {
      throw po::error("lm fits a --formula alone. Choose another optimizer.");
    }
  }
  return options;
}

sb::Dataset read_data(const po::variables_map& given, const ChosenModel& model) {
  const sb::ReadOptions options = read_data_options(given);
  const sb::Table table = sb::read_table(given["DATA"].as<std::string>(), options);
  for (const std::string& name : options.categorical) {
    static_cast<void>(table.position_of(name));
  }
  return model.select(table);
}

Report fit_and_measure(const po::variables_map& given) {
  const ChosenModel model = read_model(given);
  const sb::FitOptions options = read_fit_options(given, model);
  sb::Dataset data = read_data(given, model);
  std::optional<sb::Dataset> test;
  if (given.contains("test")) {
    sb::Split parts = sb::split(data, given["test"].as<double>(), options.seed);
    data = std::move(parts.train);
    test = std::move(parts.test);
  }
  catch_interruptions();
  sb::ModelFit fit = model.fit(data, options);
  explain_interruption(fit);
  const auto measure = [&](const sb::Dataset& part) { return evaluate(fit.model, part); };
  sb::Metrics on_training = measure(data);
  std::optional<sb::Metrics> on_test = test.transform(measure);
  return {std::move(fit), std::move(on_training), std::move(on_test), data.rows_left_out};
}

Json json_of_metrics(const sb::Metrics& metrics) {
  Json object{{"rows", metrics.rows}};
  for (const auto& [name, number] :
       {std::pair("accuracy", metrics.accuracy), std::pair("log_loss", metrics.log_loss),
        std::pair("rmse", metrics.rmse), std::pair("r_squared", metrics.r_squared)}) {
    if (number) {
      object[name] = json_of(*number);
    }
  }
  if (metrics.confusion) {
    object["classes"] = metrics.classes;
    object["confusion"] = json_of(*metrics.confusion);
  }
  return object;
}

void add_errors(Json& object, const sb::Inference& fit) {
  object["level"] = fit.level;
  object["lower"] = json_of(fit.lower);
  object["upper"] = json_of(fit.upper);
  object["p_values"] = json_of(fit.p_values);
  object["covariance"] = json_of(fit.covariance);
  object["log_likelihood"] = json_of(fit.log_likelihood);
  object["aic"] = json_of(fit.aic);
  object["bic"] = json_of(fit.bic);
  if (!std::isnan(fit.residual_deviation)) {
    object["residual_deviation"] = json_of(fit.residual_deviation);
  }
}

void print_json(const Report& report) {
  const sb::ModelFit& fit = report.fit;
  Json object{{"status", to_string(fit.status)},
              {"reason", fit.reason},
              {"value", json_of(fit.value)},
              {"iterations", fit.iterations},
              {"evaluations", fit.evaluations},
              {"parameters", json_of(fit.estimates)},
              {"standard_errors", json_of(fit.standard_errors)},
              {"rows", fit.rows},
              {"rows_left_out", report.rows_left_out},
              {"notes", fit.notes},
              {"doubts", Json::array()}};
  for (const auto& [kind, names, text] : fit.doubts) {
    object["doubts"].push_back({{"kind", to_string(kind)}, {"names", names}, {"text", text}});
  }
  for (const double value : fit.model.classes()) {
    object["classes"].push_back(fit.model.label(value));
  }
  if (fit.has_errors()) {
    add_errors(object, fit);
  }
  object["training"] = json_of_metrics(report.training);
  if (report.test) {
    object["test"] = json_of_metrics(*report.test);
  }
  print(object);
}

void print_tables(const Report& report) {
  fmt::print("{}\n\nOn the rows that were fitted\n{}\n", report.fit, report.training);
  if (report.test) {
    fmt::print("\nOn the test rows\n{}\n", *report.test);
  }
}

void add_options(po::options_description_easy_init add) {
  add_model_options(add);
  add("l2", number_value("X"), "add X/2 times the sum of the squared weights");
  add("l1", number_value("X"), "add X times the sum of their sizes");
  add("no-standardize", "penalize and train the weights of the raw features");
  add("errors", text_value("NAME"), "standard errors by hessian, sandwich or scores, or none");
  add("level", number_value("X"), "of the intervals; 0.95");
  add("test", number_value("SHARE"), "set this share of the rows aside, and measure the fit there");
  add("seed", number_value("N"), "of that split, of mini-batches and of first weights; 0");
  add("save", text_value("FILE"), "write the model there, for predict");
  add_data_options(add);
  add("epochs", number_value("N"), "train by mini-batches, for so many passes");
  add("batch-size", number_value("N"), "the rows in each");
  add_optimizer_options(add, "By default, one that suits the model");
}

Exit run(const po::variables_map& given) {
  require_folder(given, "save");
  if (std::error_code absent;
      given.contains("save") &&
      std::filesystem::equivalent(given["save"].as<std::string>(), given["DATA"].as<std::string>(),
                                  absent)) {
    throw po::error("--save would write over the data. Give another path.");
  }
  const Report report = fit_and_measure(given);
  (given.contains("json") ? print_json : print_tables)(report);
  if (given.contains("save")) {  // last, so that a bad path does not lose the result
    report.fit.model.save(given["save"].as<std::string>());
  }
  return report.fit.succeeded() ? Exit::success : Exit::not_achieved;
}

const Registration registration({
    .name = "fit",
    .summary = "Fits a model or a formula to a data file, with standard errors.",
    .operands = {"DATA"},
    .usage = "DATA (--model NAME --target NAME | --formula TEXT --start POINT) [OPTIONS]",
    .example = "data.csv --model logistic --target label",
    .add_options = add_options,
    .run = run,
});

}  // namespace
}  // namespace cli
