#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "formula/syntax/source.hpp"

namespace switchback::language {

struct Token {
  enum class Kind : std::uint8_t { end, number, name, quoted_name, string, symbol };

  Kind kind = Kind::end;
  Span span;
  /// Without quotes, and in its usual spelling: `**` is `^`, and a Unicode minus is `-`.
  std::string_view text;
  double number = 0;

  [[nodiscard]] bool is(std::string_view symbol) const {
    return kind == Kind::symbol && text == symbol;
  }
  [[nodiscard]] bool is_name() const { return kind == Kind::name || kind == Kind::quoted_name; }
};

/// Reads tokens one at a time. A copy looks ahead without moving the original.
class Lexer {
 public:
  explicit Lexer(const Source& source);

  [[nodiscard]] const Source& source() const { return *source_; }
  /// The token that `take` gave last.
  [[nodiscard]] const Token& previous() const { return previous_; }
  [[nodiscard]] const Token& peek() const { return next_; }
  Token take();

 private:
  Token scan();
  Token scan_number();
  Token scan_word();
  Token scan_quoted(Token::Kind kind);
  Token scan_symbol();

  [[nodiscard]] std::string_view rest() const;
  [[nodiscard]] Span ahead(std::size_t bytes) const;
  Token advance(Token::Kind kind, std::size_t bytes, std::string_view text);

  const Source* source_;
  std::size_t position_ = 0;
  Token previous_;
  Token next_;
};

}  // namespace switchback::language
