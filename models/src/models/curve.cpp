#include <ranges>
#include <switchback/autodiff.hpp>
#include <switchback/models/curve.hpp>

#include "formula/syntax/lexer.hpp"
#include "inference/assembly.hpp"
#include "models/scores.hpp"
#include "models/training.hpp"
#include "text/words.hpp"

namespace switchback {
namespace {

/// The position of the = that is outside all brackets.
std::size_t equals_sign(std::string_view equation) {
  const language::Source source("formula", equation);
  int depth = 0;
  for (language::Lexer lexer(source); lexer.peek().kind != language::Token::Kind::end;) {
    const language::Token token = lexer.take();
    depth += (token.is("(") || token.is("[") ? 1 : 0) - (token.is(")") || token.is("]") ? 1 : 0);
    if (depth == 0 && token.is("=")) {
      return token.span.begin;
    }
  }
  throw Error("the formula has no '='. Write what is fitted on its left, as in y = a*exp(-b*x).");
}

Tensor for_each_row(const Formula& formula, const Params& point, const Params& columns,
                    std::size_t rows) {
  const Tensor values = cast<double>(formula(point, columns));
  if (values.dimension() != 0 && values.shape() != Shape{rows}) {
    throw Error(
        fmt::format("the formula {} has the shape {}, but must give a number for each of the {}.",
                    text::quoted(formula.text()), values.shape(), text::counted(rows, "row")));
  }
  return broadcast(values, {rows});
}

Params named_columns(std::span<const std::string> names, const Tensor& X) {
  if (X.shape()[1] != names.size()) {
    throw Error(fmt::format("the data has {}, but the formula has {}. Give one for each.",
                            text::counted(X.shape()[1], "feature"),
                            text::counted(names.size(), "column")));
  }
  Params columns;
  for (const std::string& name : names) {
    columns.add(name, view(X, xt::all(), columns.size()));
  }
  return columns;
}

/// Adds the column that `name` stands for, unless it is there, and returns its position among them.
std::size_t add_column(std::vector<std::string>& columns, const Table& table,
                       const std::string& name) try {
  const Column& column = table.columns()[table.position_of(name)];
  if (column.is_text() && column.fault.empty()) {
    throw Error(fmt::format("the column {} holds text, which a formula cannot use.",
                            text::quoted(column.name)));
  }
  if (!std::ranges::contains(columns, column.name)) {
    columns.push_back(column.name);
  }
  return static_cast<std::size_t>(std::ranges::find(columns, column.name) - columns.begin());
} catch (const Error& error) {
  throw Error(
      fmt::format("{} If {} is a parameter, give it a start.", error.what(), text::quoted(name)));
}

}  // namespace

Curve::Curve(std::string_view equation, Params start, detail::AnyLoss loss)
    : left_(text::trimmed(equation.substr(0, equals_sign(equation)))),
      right_(text::trimmed(equation.substr(equals_sign(equation) + 1))),
      start_(std::move(start)),
      loss_(std::move(loss)) {
  for (const auto& [name, value] : start_) {
    if (std::ranges::contains(left_.names(), name)) {
      throw Error(fmt::format("the parameter {} is on the left of the '='. Move it to the right.",
                              text::quoted(name)));
    }
    if (!std::ranges::contains(right_.names(), name)) {
      throw Error(fmt::format("{} has a start, but is not in the formula. Check its spelling.",
                              text::quoted(name)));
    }
  }
}

std::vector<std::string> Curve::feature_names() const {
  std::vector<std::string> names = right_.names();
  std::erase_if(names, [&](const std::string& name) { return start_.contains(name); });
  return names;
}

Dataset Curve::data(const Table& table, const std::string& weights) const {
  std::vector<std::string> used;
  const auto positions_of = [&](std::span<const std::string> names) {
    return Tensor::generate<std::int64_t>({names.size()}, [&](std::span<std::int64_t> all) {
      std::ranges::transform(names, all.begin(), [&](const std::string& name) {
        return static_cast<std::int64_t>(add_column(used, table, name));
      });
    });
  };
  const std::vector<std::string> features = feature_names();
  const Tensor on_left = positions_of(left_.names());
  const Tensor on_right = positions_of(features);
  Dataset all(table, {.features = used, .weights = weights});
  const Params left_columns = named_columns(left_.names(), transpose(transpose(all.X)[on_left]));
  all.y = for_each_row(left_, {}, left_columns, all.rows());
  if (const Tensor is_finite = isfinite(all.y); !switchback::all(is_finite)) {
    throw Error(fmt::format(
        "{} is not finite in a row where the columns {} are {}. Correct the row or leave it out.",
        text::quoted(left_.text()), text::quoted_list(used), all.X[argmin(is_finite)]));
  }
  all.X = transpose(transpose(all.X)[on_right]);
  all.schema.target = {left_.text()};
  all.schema.features.clear();
  for (const std::string& name : features) {
    all.schema.features.push_back({name});
  }
  return all;
}

ModelFit fit(const Curve& curve, const Dataset& data, const FitOptions& options) {
  const std::vector<std::string> names = curve.feature_names();
  const Params columns = named_columns(names, data.X);
  const Tensor roots = sqrt(data.weights.value_or(1));
  const auto residuals = [&](const Params& p) {
    const Tensor errors = for_each_row(curve.right_, p, columns, data.rows()) - data.y;
    return data.weights ? roots * errors : errors;
  };
  Inference found = infer_least_squares(residuals, curve.start_, curve.loss_,
                                        models::inference_options(options, "a formula"));
  inference::allow_for_weights(found, data.weights);
  ModelParts parts{"curve", data.schema, {}, found.estimates, curve.right_.text()};
  for (std::size_t j = 0; j < names.size(); ++j) {
    parts.schema.features[j].name = names[j];
  }
  return models::make_fit(std::move(found), std::move(parts), data);
}

Tensor models::curve_scores(const ModelParts& model, const Tensor& X) {
  if (X.shape()[0] == 0) {  // a formula may index its rows
    static_cast<void>(Formula(model.setting));
    return zeros({0});
  }
  const std::vector<std::string> names(
      std::from_range, model.schema.features | std::views::transform(&Column::name));
  return for_each_row(Formula(model.setting), model.parameters, named_columns(names, X),
                      X.shape()[0]);
}

}  // namespace switchback
