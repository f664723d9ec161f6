#include "formula/assignment.hpp"

#include <fmt/format.h>

#include <switchback/formula/point.hpp>

#include "formula/syntax/advice.hpp"
#include "formula/syntax/parser.hpp"

namespace switchback::language {

namespace {

[[noreturn]] void refuse_missing_name(const Lexer& lexer, std::string_view example) {
  const Token& comma = lexer.previous();
  if (comma.is(",") && may_be_decimal_comma(lexer.source(), comma.span)) {
    lexer.source().refuse(comma.span,
                          fmt::format("a name must follow this comma. {} A vector is v=[1,2].",
                                      decimal_comma_advice));
  }
  lexer.source().refuse(lexer.peek().span, fmt::format("a name is missing. A {} looks like {}.",
                                                       lexer.source().kind(), example));
}

}  // namespace

std::string read_assigned_name(Lexer& lexer, const Params& taken, std::string_view example) {
  if (!lexer.peek().is_name()) {
    refuse_missing_name(lexer, example);
  }
  const Source& source = lexer.source();
  const Token name = lexer.take();
  if (name.kind == Token::Kind::name && find_constant(name.text)) {
    source.refuse(name.span, fmt::format("{0} is a constant. Choose another name, or write `{0}` "
                                         "in backquotes here and in the formula.",
                                         name.text));
  }
  if (taken.contains(name.text)) {
    source.refuse(name.span, fmt::format("'{}' is given twice. Give it once.", shown(name.text)));
  }
  if (taken.size() == max_point_names) {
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

}  // namespace switchback::language
