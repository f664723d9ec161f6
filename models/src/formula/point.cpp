#include <fmt/format.h>

#include <switchback/formula/point.hpp>

#include "formula/assignment.hpp"
#include "formula/evaluate.hpp"
#include "formula/names.hpp"
#include "formula/syntax/advice.hpp"
#include "formula/syntax/parser.hpp"

namespace switchback {
namespace {

using language::Lexer;
using language::shown;
using language::Token;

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
    std::string name = read_assigned_name(lexer, point, "x=1,v=[1,2]");
    point.add(std::move(name), read_value(lexer));
    lexer.take();  // the comma
  }
  return point;
}

}  // namespace switchback
