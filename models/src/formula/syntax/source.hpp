// The text of a formula or a point, and messages that point into it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace switchback::language {

/// The bytes from `begin` up to `end`.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

class Source {
 public:
  /// `kind` is what messages call the text. Throws past Formula::max_length.
  Source(std::string_view kind, std::string_view text);

  [[nodiscard]] std::string_view kind() const { return kind_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string_view text(Span span) const {
    return std::string_view(text_).substr(span.begin, span.end - span.begin);
  }

  /// The position and the reason, then the line, or the part of it that is near, and a caret.
  [[nodiscard]] std::string describe(Span place, std::string_view reason) const;

  /// Throws that as a FormulaError.
  [[noreturn]] void refuse(Span place, std::string_view reason) const;

 private:
  std::string_view kind_;
  std::string text_;
};

/// `text` made fit for a message: printable, and cut short if it is long.
std::string shown(std::string_view text);

}  // namespace switchback::language
