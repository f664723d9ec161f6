#include "model_choice.hpp"

#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <switchback/models/curve.hpp>
#include <switchback/models/kinds.hpp>

#include "choices.hpp"
#include "input.hpp"
#include "optimizer.hpp"

namespace cli {
namespace {

namespace sb = switchback;
using Given = const po::variables_map&;

std::string text_of(Given given, const std::string& name) {
  return given.contains(name) ? given[name].as<std::string>() : "";
}

template <class Choices, class T>
void read_choice(Given given, const std::string& name, const Choices& choices, T& setting) {
  if (given.contains(name)) {
    setting = choose(choices, name, text_of(given, name));
  }
}

/// Without --target, a column named label or target serves.
std::string target_in(const sb::Table& table, Given given) {
  if (given.contains("target") && !text_of(given, "target").empty()) {
    return text_of(given, "target");
  }
  for (const char* usual : {"label", "target"}) {
    if (table.find(usual)) {
      return usual;
    }
  }
  throw po::error(fmt::format(
      "--target is missing. Give the name or the position of one of the {} columns, such as '{}'.",
      table.columns().size(), table.columns().back().name));
}

sb::Variables variables_in(Given given) {
  sb::Variables variables{.weights = text_of(given, "weights")};
  if (given.contains("features")) {
    variables.features = read_list(given, "features");
  }
  return variables;
}

template <class Kind>
ChosenModel chosen(Kind kind, Given given, const std::string& usual_optimizer = "lbfgs") {
  const auto select = [&given](const sb::Table& table) {
    sb::Variables variables = variables_in(given);
    variables.target = target_in(table, given);
    return sb::Dataset(table, variables);
  };
  return {select,
          [kind](const auto& data, const auto& options) { return fit(kind, data, options); },
          usual_optimizer};
}

ChosenModel svm(Given given) {
  constexpr auto losses = std::to_array<Choice<bool>>({{"hinge", false}, {"squared-hinge", true}});
  sb::SVM kind;
  read_choice(given, "loss", losses, kind.squared);
  return chosen(kind, given);
}

ChosenModel naive_bayes(Given given) {
  using enum sb::NaiveBayes::Numbers;
  constexpr auto distributions = std::to_array<Choice<sb::NaiveBayes::Numbers>>(
      {{"bernoulli", bernoulli}, {"categorical", categorical}, {"gaussian", gaussian}});
  sb::NaiveBayes kind;
  read_choice(given, "distribution", distributions, kind.numbers);
  read_number(given, "smoothing", kind.smoothing);
  return chosen(kind, given);
}

ChosenModel mlp(Given given) {
  using Activation = sb::MLP::Activation;
  using Task = sb::MLP::Task;
  constexpr auto activations = std::to_array<Choice<Activation>>(
      {{"relu", Activation::relu}, {"tanh", Activation::tanh}, {"sigmoid", Activation::sigmoid}});
  constexpr auto tasks = std::to_array<Choice<Task>>(
      {{"classification", Task::classification}, {"regression", Task::regression}});
  sb::MLP kind;
  read_choice(given, "activation", activations, kind.activation);
  read_choice(given, "task", tasks, kind.task);
  if (given.contains("hidden")) {
    kind.hidden.clear();
  }
  for (const std::string& typed : read_list(given, "hidden")) {
    double units = 0;
    if (!boost::conversion::try_lexical_convert(typed, units)) {
      throw po::error(
          fmt::format("--hidden has '{}'. Give the layers' sizes, as in 64,32.", typed));
    }
    kind.hidden.push_back(as_count(units, "hidden"));
  }
  return chosen(kind, given, "adam");
}

ChosenModel distribution(Given given) {
  sb::Distribution kind{text_of(given, "model")};
  read_number(given, "trials", kind.trials);
  ChosenModel model = chosen(kind, given);
  const bool is_joint = plain_name(kind.name) == "multinormal";
  if (given.contains(is_joint ? "target" : "features")) {
    throw po::error(is_joint
                        ? "multi-normal fits the --features, and takes no --target."
                        : "this distribution fits the --target alone, and takes no --features.");
  }
  model.select = [&given, is_joint](const sb::Table& table) {
    sb::Variables variables = variables_in(given);
    if (!is_joint) {
      variables.target = target_in(table, given);
      variables.features.emplace();
    }
    return sb::Dataset(table, variables);
  };
  return model;
}

ChosenModel formula(Given given) {
  const sb::Curve curve(text_of(given, "formula"), read_point(given, "start"), read_loss(given));
  ChosenModel model = chosen(curve, given, "lm");
  model.select = [curve, &given](const sb::Table& table) {
    return curve.data(table, text_of(given, "weights"));
  };
  return model;
}

using Maker = ChosenModel (*)(Given);

/// The model named poisson is the regression, which with no features is the distribution too.
std::vector<Choice<Maker>> models() {
  std::vector<Choice<Maker>> all{
      {"linear", [](Given given) { return chosen(sb::Linear{}, given); }},
      {"logistic", [](Given given) { return chosen(sb::Logistic{}, given); }},
      {"softmax", [](Given given) { return chosen(sb::Softmax{}, given); }},
      {"poisson", [](Given given) { return chosen(sb::Poisson{}, given); }},
      {"svm", svm},
      {"perceptron", [](Given given) { return chosen(sb::Perceptron{}, given, "sgd"); }},
      {"adaline", [](Given given) { return chosen(sb::Adaline{}, given, "sgd"); }},
      {"naive-bayes", naive_bayes},
      {"mlp", mlp},
      {"normal", distribution}};
  for (const std::string_view name : sb::Distribution::names()) {
    if (name != "poisson") {
      all.push_back({name, distribution});
    }
  }
  return all;
}

void refuse_strays(Given given, const std::string& model) {
  struct Owner {
    const char* option;
    std::vector<std::string_view> models;
  };
  const std::vector<Owner> owners{{"start", {"formula"}},         {"loss-scale", {"formula"}},
                                  {"lower", {"formula"}},         {"upper", {"formula"}},
                                  {"loss", {"formula", "svm"}},   {"distribution", {"naive-bayes"}},
                                  {"smoothing", {"naive-bayes"}}, {"hidden", {"mlp"}},
                                  {"activation", {"mlp"}},        {"task", {"mlp"}},
                                  {"trials", {"binomial"}}};
  for (const auto& [option, names] : owners) {
    if (given.contains(option) && !std::ranges::contains(names, plain_name(model), plain_name)) {
      throw po::error(fmt::format("--{} is for {}, not for {}. Leave it out.", option,
                                  fmt::join(names, " and "), model));
    }
  }
  if (model == "formula" && (given.contains("target") || given.contains("features"))) {
    throw po::error("a formula names its own columns. Leave out --target and --features.");
  }
}

}  // namespace

void add_model_options(po::options_description_easy_init add) {
  add("model", text_value("NAME"), fmt::format("{}", fmt::join(names_of(models()), ", ")).c_str());
  add("formula", text_value("TEXT"), "instead of a model, an equation to fit by least squares");
  add("start", point_value(), "a value for each of its parameters; its other names are columns");
  add("target", text_value("NAME"), "the column to predict, by its name or position");
  add("features", list_value("NAMES"), "by default all the others, but for ids and dates");
  add("weights", text_value("NAME"), "a column with each row's weight");
  add("distribution", text_value("NAME"), "for naive-bayes: bernoulli, categorical or gaussian");
  add("smoothing", number_value("X"), "for naive-bayes: added to each count; 1");
  add("hidden", list_value("SIZES"), "for mlp: the units of each hidden layer; 256");
  add("activation", text_value("NAME"), "for mlp: relu, tanh or sigmoid");
  add("task", text_value("NAME"), "for mlp: classification or regression");
  add("trials", number_value("N"), "for binomial");
}

ChosenModel read_model(const po::variables_map& given) {
  if (given.contains("model") == given.contains("formula")) {
    throw po::error("give either --model or --formula.");
  }
  const std::string name = given.contains("formula") ? "formula" : text_of(given, "model");
  const Maker make = given.contains("formula") ? formula : choose(models(), "model", name);
  refuse_strays(given, name);
  return make(given);
}

}  // namespace cli
