#include <fmt/format.h>

#include <algorithm>
#include <switchback/formula/gradient.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/shape.hpp>

#include "formula/assignment.hpp"
#include "formula/syntax/parser.hpp"

namespace switchback {
namespace {

using language::Lexer;
using language::shown;

Formula read_formula(Lexer& lexer) {
  const std::uint32_t begin = lexer.peek().span.begin;
  parse_expression(lexer, language::Until::comma_or_end);
  return Formula(lexer.source().text({begin, lexer.previous().span.end}));
}

}  // namespace

GradientFormula::GradientFormula(std::string_view text, const Params& point) {
  const language::Source source("gradient", text);
  Lexer lexer(source);
  Params given;
  while (lexer.peek().kind != language::Token::Kind::end) {
    const language::Span place = lexer.peek().span;
    const std::string name = read_assigned_name(lexer, given, "x=sin(y),y=x*cos(y)");
    if (!point.contains(name)) {
      source.refuse(place,
                    fmt::format("the point has no '{}'. Before each '=', write the name that "
                                "the slope is with respect to.",
                                shown(name)));
    }
    given.add(name, {});
    slopes_.emplace_back(name, read_formula(lexer));
    lexer.take();  // the comma
  }
  for (const auto& [name, value] : point) {
    if (!given.contains(name)) {
      source.refuse(lexer.peek().span,
                    fmt::format("there is no slope for '{0}'. Add one as {0}=..., or write its "
                                "value into the formula.",
                                shown(name)));
    }
  }
}

bool GradientFormula::is_constant() const {
  return std::ranges::all_of(slopes_,
                             [](const auto& slope) { return slope.second.names().empty(); });
}

Params GradientFormula::operator()(const Params& point) const {
  Params gradient;
  for (const auto& [name, formula] : slopes_) {
    const Tensor slope = cast<double>(formula(point));
    gradient.add(name, slope.dimension() == 0 ? broadcast(slope, point[name].shape()) : slope);
  }
  return gradient;
}

}  // namespace switchback
