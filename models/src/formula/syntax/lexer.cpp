#include "formula/syntax/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "formula/syntax/advice.hpp"
#include "formula/syntax/utf8.hpp"

namespace switchback::language {
namespace {

using Kind = Token::Kind;

struct Spelling {
  std::string_view typed;
  std::string_view meant = typed;
  Kind kind = Kind::symbol;
};

/// A symbol comes before any shorter one that it begins with.
constexpr auto symbols = std::to_array<Spelling>({
    {"**", "^"},     {"+"},
    {"-"},           {"*"},
    {"/"},           {"^"},
    {"("},           {")"},
    {"["},           {"]"},
    {","},           {":"},
    {"@"},           {"=="},
    {"!="},          {"<="},
    {">="},          {"&&"},
    {"||"},          {"="},
    {"!"},           {"<"},
    {">"},           {"&", "&&"},
    {"|", "||"},     {"\u2212", "-"},
    {"\u2013", "-"}, {"\u2010", "-"},
    {"\u2011", "-"}, {"×", "*"},
    {"·", "*"},      {"⋅", "*"},
    {"∗", "*"},      {"÷", "/"},
    {"≤", "<="},     {"≥", ">="},
    {"≠", "!="},     {"∞", "inf", Kind::name},
});

constexpr auto words =
    std::to_array<Spelling>({{"and", "&&"}, {"or", "||"}, {"not"}, {"π", "pi", Kind::name}});

/// The bytes at the start of `text` whose characters all pass `test`.
template <class Test>
std::size_t run_length(std::string_view text, Test test) {
  std::size_t length = 0;
  while (length < text.size()) {
    const Character character = first_character(text.substr(length));
    if (!test(character.code)) {
      break;
    }
    length += character.bytes;
  }
  return length;
}

bool starts_with_number(std::string_view text) {
  return run_length(text.substr(text.starts_with('.') ? 1 : 0, 1), is_digit) > 0;
}

}  // namespace

Lexer::Lexer(const Source& source) : source_(&source), next_(scan()) {}

Token Lexer::take() {
  previous_ = next_;
  next_ = scan();
  return previous_;
}

Token Lexer::scan() {
  const Span after_last = ahead(0);
  position_ += run_length(rest(), is_space);
  if (rest().empty()) {
    return {.span = after_last, .text = ""};
  }
  const char32_t first = first_character(rest()).code;
  if (starts_with_number(rest())) {
    return scan_number();
  }
  if (is_letter(first)) {
    return scan_word();
  }
  if (first == '`') {
    return scan_quoted(Kind::quoted_name);
  }
  if (first == '"' || first == '\'') {
    return scan_quoted(Kind::string);
  }
  return scan_symbol();
}

Token Lexer::scan_number() {
  const std::string_view text = rest();
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const auto length = static_cast<std::size_t>(end - text.data());
  if (error != std::errc()) {
    source_->refuse(ahead(length),
                    "the number is beyond float64, whose sizes run from 5e-324 to 1.8e308. Write "
                    "inf or 0 if that is what you mean.");
  }
  if (text.substr(length).starts_with('.') && starts_with_number(text.substr(length))) {
    position_ += length;
    source_->refuse(ahead(1), "a number has one decimal point at most, and none in its exponent.");
  }
  Token token = advance(Kind::number, length, text.substr(0, length));
  token.number = number;
  return token;
}

Token Lexer::scan_word() {
  const auto is_in_name = [](char32_t code) { return is_digit(code) || is_letter(code); };
  const std::string_view word = rest().substr(0, run_length(rest(), is_in_name));
  const auto* reserved = std::ranges::find(words, word, &Spelling::typed);
  if (reserved != words.end()) {
    return advance(reserved->kind, word.size(), reserved->meant);
  }
  return advance(Kind::name, word.size(), word);
}

Token Lexer::scan_quoted(Kind kind) {
  const char quote = rest()[0];
  const std::string_view inside = rest().substr(1);
  const std::size_t length = run_length(inside, [&](char32_t code) {
    return code != static_cast<char32_t>(quote) && is_printable(code);
  });
  if (!inside.substr(length).starts_with(quote)) {
    source_->refuse(ahead(1), fmt::format("this quote is never closed.{}",
                                          quote == '\'' ? " To transpose, use transpose(m)." : ""));
  }
  if (length == 0) {
    source_->refuse(ahead(2), "there is nothing between the quotes.");
  }
  return advance(kind, length + 2, inside.substr(0, length));
}

Token Lexer::scan_symbol() {
  const std::string_view text = rest();
  const auto* symbol = std::ranges::find_if(
      symbols, [&](const Spelling& spelling) { return text.starts_with(spelling.typed); });
  if (symbol == symbols.end()) {
    source_->refuse(ahead(first_character(text).bytes), why_no_token(text));
  }
  return advance(symbol->kind, symbol->typed.size(), symbol->meant);
}

std::string_view Lexer::rest() const {
  return std::string_view(source_->text()).substr(position_);
}

Span Lexer::ahead(std::size_t bytes) const {
  return {static_cast<std::uint32_t>(position_), static_cast<std::uint32_t>(position_ + bytes)};
}

Token Lexer::advance(Kind kind, std::size_t bytes, std::string_view text) {
  const Span span = ahead(bytes);
  position_ += bytes;
  return {.kind = kind, .span = span, .text = text};
}

}  // namespace switchback::language
