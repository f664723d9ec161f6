#include <fmt/format.h>

#include <switchback/formula/point.hpp>

#include "formula/evaluate.hpp"
#include "formula/names.hpp"
#include "formula/syntax/advice.hpp"
#include "formula/syntax/parser.hpp"

namespace switchback {
namespace {

using language::Lexer;
using language::shown;
using language::Token;

[[noreturn]] void refuse_missing_name(const Lexer& lexer) {
  const Token& comma = lexer.previous();
  if (comma.is(",") && may_be_decimal_comma(lexer.source(), comma.span)) {
    lexer.source().refuse(comma.span,
                          fmt::format("a name must follow this comma. {} A vector is v=[1,2].",
                                      language::decimal_comma_advice));
  }
  lexer.source().refuse(lexer.peek().span, "a name is missing. A point looks like x=1,v=[1,2].");
}

std::string read_name(Lexer& lexer, const Params& point) {
  if (!lexer.peek().is_name()) {
    refuse_missing_name(lexer);
  }
  const language::Source& source = lexer.source();
  const Token name = lexer.take();
  if (name.kind == Token::Kind::name && language::find_constant(name.text)) {
    source.refuse(name.span, fmt::format("{0} is a constant. Choose another name, or write `{0}` "
                                         "in backquotes here and in the formula.",
                                         name.text));
  }
  if (point.contains(name.text)) {
    source.refuse(name.span, fmt::format("'{}' is given twice. Give it once.", shown(name.text)));
  }
  if (point.size() == max_point_names) {
    source.refuse(name.span, fmt::format("there are more names than the limit of {}. Gather them "
                                         "in vectors, as in v=[1,2].",
                                         max_point_names));
  }
  if (!lexer.peek().is("=")) {
    source.refuse(lexer.peek().span,
                  fmt::format("'=' and a value must follow '{0}', as in {0}=1.", shown(name.text)));
  }
  lexer.take();
  return std::string(name.text);
}

Tensor read_value(Lexer& lexer) {
  const auto start = lexer.peek().span;
  const language::Expression value = parse_expression(lexer, language::Until::comma_or_end);
  if (!value.names.empty()) {
    lexer.source().refuse(
        value.first_uses[0],
        fmt::format("a value must be made of numbers, but '{}' is a name.{}", shown(value.names[0]),
                    language::advice_on_builtin(value.names[0])));
  }
  Tensor numbers = evaluate(lexer.source(), value, {}).tensor();
  if (numbers.dtype() == DType::boolean) {
    lexer.source().refuse(start,
                          "a point holds numbers, not true or false. Give 1 and 0, and compare "
                          "them in the formula, as in v[m>0].");
  }
  return numbers;
}

}  // namespace

Params parse_point(std::string_view text) {
  const language::Source source("point", text);
  Lexer lexer(source);
  Params point;
  while (lexer.peek().kind != Token::Kind::end) {
    std::string name = read_name(lexer, point);
    point.add(std::move(name), read_value(lexer));
    lexer.take();  // the comma
  }
  return point;
}

}  // namespace switchback
