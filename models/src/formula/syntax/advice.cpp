#include "formula/syntax/advice.hpp"

#include <fmt/format.h>

#include <array>

#include "formula/functions/function.hpp"
#include "formula/syntax/utf8.hpp"

namespace switchback::language {
namespace {

struct Habit {
  std::string_view typed;
  std::string_view advice;
};

/// Each applies to any one of its characters.
constexpr auto foreign_characters = std::to_array<Habit>({
    {"%", "For a remainder, use fmod(a, b)."},
    {"?", "To choose, use where(condition, a, b)."},
    {"~", "Write != for 'differs', and ! for 'not'."},
    {"{}", "Group with ( ), and write vectors with [ ]."},
    {";", "Separate with commas. A matrix is [[1,2],[3,4]]."},
    {"\\", "Write functions plainly, as in sqrt(x), and solve(a, b) for a linear system."},
    {".",
     "Write sin(x) with no prefix, transpose(m) for m.T, and * for .* too. A name that holds a dot "
     "goes in `backquotes`."},
    {"⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ", "Write a power with ^, as in x^2."},
    {"√", "Write sqrt(x)."},
    {"∑", "Write sum(v)."},
    {"\u2014", "Write a minus sign as -."},
    {"‘’“”", "Use plain quotes around a formula, not curly ones."},
});

/// Two operators that together are one in another language.
constexpr auto foreign_operators = std::to_array<Habit>({
    {"//", "To divide and round down, use floor(a/b)."},
    {"<>", "Write != for 'differs'."},
    {"===", "Write == to compare."},
    {"!==", "Write != for 'differs'."},
});

std::string quote(const Lexer& lexer, const Token& token) {
  return shown(lexer.source().text(token.span));
}

std::string why_no_product(const Lexer& lexer, bool takes_comma) {
  const std::string left = quote(lexer, lexer.previous());
  const std::string right = quote(lexer, lexer.peek());
  const bool is_adjacent = lexer.previous().span.end == lexer.peek().span.begin;
  if (takes_comma && !is_adjacent) {
    return fmt::format("a comma or an operator is missing between '{}' and '{}'.", left, right);
  }
  const std::string missing =
      fmt::format("an operator is missing between '{}' and '{}'.", left, right);
  if (lexer.previous().kind == Token::Kind::symbol || lexer.peek().kind == Token::Kind::symbol) {
    return fmt::format("{} To multiply, write * between them.", missing);
  }
  if (lexer.previous().kind == Token::Kind::name && find_function(left) != nullptr) {
    return fmt::format("{} To call the function, write {}({}).", missing, left, right);
  }
  return fmt::format("{} To multiply, write {}*{}", missing, left, right);
}

}  // namespace

std::string why_no_token(std::string_view text) {
  const auto [code, bytes] = first_character(text);
  if (code == invalid_character) {
    return "the text is not valid UTF-8 here. Type this character again.";
  }
  const std::string_view character = text.substr(0, bytes);
  const std::string number = fmt::format("U+{:04X}", static_cast<std::uint32_t>(code));
  if (!is_printable(code)) {
    return fmt::format("there is an invisible character, {}, here. Delete it.", number);
  }
  std::string_view advice = "A name that holds it goes in `backquotes`.";
  for (const Habit& habit : foreign_characters) {
    if (habit.typed.contains(character)) {
      advice = habit.advice;
    }
  }
  return fmt::format("'{}'{} has no meaning here. {}", character,
                     bytes > 1 ? fmt::format(" ({})", number) : "", advice);
}

std::string why_no_value(const Lexer& lexer) {
  const std::string before = quote(lexer, lexer.previous());
  const std::string found = quote(lexer, lexer.peek());
  if (lexer.peek().kind == Token::Kind::end) {
    return before.empty() ? "it is empty. Write something like x*sin(y)."
                          : fmt::format("a value is missing after '{}'.", before);
  }
  if (lexer.peek().kind == Token::Kind::string) {
    return "text in quotes is not a value. A name with spaces goes in `backquotes`.";
  }
  for (const Habit& habit : foreign_operators) {
    if (habit.typed == before + found) {
      return fmt::format("there is no operator '{}'. {}", habit.typed, habit.advice);
    }
  }
  return fmt::format("a value is missing before '{}'.{}", found,
                     lexer.peek().is("||") ? " For an absolute value, use abs(x)." : "");
}

std::string why_no_operator(const Lexer& lexer, bool takes_comma) {
  const Token& token = lexer.peek();
  if (token.is("=")) {
    return "'=' does not compare or assign here. To compare, write ==, <= or >=. Otherwise give "
           "only the right side.";
  }
  if (token.text == "if") {
    return "there is no 'if'. To choose, use where(condition, a, b).";
  }
  if (token.is("!")) {
    return "'!' means 'not', and goes before a value. For a factorial, use tgamma(n+1).";
  }
  if (token.is(":")) {
    return "':' belongs in an index, as in v[1:]. For a range of numbers, use arange(start, stop).";
  }
  if (token.is(",")) {
    return fmt::format("a comma cannot stand here. {}",
                       may_be_decimal_comma(lexer.source(), token.span)
                           ? fmt::format("{} A list takes [ ].", decimal_comma_advice)
                           : "A list takes square brackets: [a, b].");
  }
  return why_no_product(lexer, takes_comma);
}

bool may_be_decimal_comma(const Source& source, Span place) {
  const std::string& text = source.text();
  return place.begin > 0 && is_digit(text[place.begin - 1]) && is_digit(text[place.end]);
}

}  // namespace switchback::language
