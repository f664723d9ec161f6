#pragma once

#include <cstddef>
#include <string_view>

namespace switchback::language {

struct Character {
  char32_t code;  ///< `invalid_character` for a byte that is not UTF-8
  std::size_t bytes;
};

inline constexpr char32_t invalid_character = 0xFFFD;

/// The first character of `text`, which must not be empty.
Character first_character(std::string_view text);

/// Whether it is valid, and neither moves the cursor nor changes how a terminal shows what follows.
bool is_printable(char32_t code);

/// Whether it may begin a name: `_`, or a letter of any script.
bool is_letter(char32_t code);

bool is_space(char32_t code);

/// Whether it takes no column of its own, like a combining accent.
bool has_no_width(char32_t code);

constexpr bool is_digit(char32_t code) {
  return code >= '0' && code <= '9';
}

}  // namespace switchback::language
