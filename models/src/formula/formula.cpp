#include <fmt/format.h>

#include <algorithm>
#include <switchback/formula/formula.hpp>

#include "formula/evaluate.hpp"
#include "formula/names.hpp"
#include "formula/syntax/parser.hpp"

namespace switchback {
namespace {

language::Program parse(std::string_view text) {
  language::Source source("formula", text);
  language::Lexer lexer(source);
  language::Expression expression = parse_expression(lexer, language::Until::end);
  return {std::move(source), std::move(expression)};
}

}  // namespace

Formula::Formula(std::string_view text)
    : program_(std::make_shared<const language::Program>(parse(text))) {}

const std::string& Formula::text() const {
  return program_->source.text();
}

const std::vector<std::string>& Formula::names() const {
  return program_->expression.names;
}

Tensor Formula::operator()(const Params& point, const Params& data) const {
  const auto& [source, expression] = *program_;
  return evaluate(source, expression, bind_names(*program_, point, data)).numbers();
}

Scalar Formula::operator()(const std::vector<Scalar>& values) const {
  const auto& [source, expression] = *program_;
  if (values.size() != names().size()) {
    throw Error(fmt::format("formula: {} values for {} names. Give one for each of names().",
                            values.size(), names().size()));
  }
  const std::vector<language::Datum> data(values.begin(), values.end());
  return evaluate(source, expression, data).scalar();
}

std::vector<std::string_view> Formula::functions() {
  std::vector<std::string_view> signatures;
  std::ranges::transform(language::all_functions(), std::back_inserter(signatures),
                         &language::Function::signature);
  return signatures;
}

}  // namespace switchback
