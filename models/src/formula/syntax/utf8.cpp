#include "formula/syntax/utf8.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace switchback::language {
namespace {

struct CodeRange {
  char32_t first;
  char32_t last;
};

bool is_among(char32_t code, std::span<const CodeRange> ranges) {
  return std::ranges::any_of(
      ranges, [&](CodeRange range) { return range.first <= code && code <= range.last; });
}

}  // namespace

Character first_character(std::string_view text) {
  constexpr Character invalid{invalid_character, 1};
  constexpr std::array<char32_t, 5> lowest_of_length{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) {
    return {lead, 1};
  }
  if (bytes == 1 || bytes > 4 || bytes > text.size()) {
    return invalid;
  }
  char32_t code = lead & (0x7FU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    const auto bits = static_cast<unsigned char>(byte);
    if (std::countl_one(bits) != 1) {
      return invalid;
    }
    code = code << 6U | (bits & 0x3FU);
  }
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < lowest_of_length[bytes] || code > 0x10FFFF || is_surrogate) {
    return invalid;
  }
  return {code, bytes};
}

bool is_printable(char32_t code) {
  static constexpr auto controls = std::to_array<CodeRange>(
      {{0, 0x1F}, {0x7F, 0x9F}, {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}});
  return code != invalid_character && !is_among(code, controls);
}

bool is_letter(char32_t code) {
  // Whole blocks of scripts. Those of punctuation, operators and superscripts are left out.
  static constexpr auto letters = std::to_array<CodeRange>({
      {'a', 'z'},
      {'A', 'Z'},
      {'_', '_'},
      {0xB5, 0xB5},  // micro
      {0xC0, 0xD6},
      {0xD8, 0xF6},
      {0xF8, 0x2AF},
      {0x300, 0x1CFF},  // accents, Greek, Cyrillic and on
      {0x1E00, 0x1FFF},
      {0x2080, 0x2089},  // subscript digits
      {0x2090, 0x209C},  // subscript letters
      {0x2100, 0x2138},  // letterlike symbols
      {0x3040, 0xD7FF},  // kana, ideographs and hangul
      {0x1D400, 0x1D7CB},
      {0x20000, 0x3FFFF},
  });
  return is_among(code, letters);
}

bool is_space(char32_t code) {
  static constexpr auto spaces = std::to_array<CodeRange>({{' ', ' '},
                                                           {'\t', '\r'},
                                                           {0xA0, 0xA0},
                                                           {0x2000, 0x200B},
                                                           {0x202F, 0x202F},
                                                           {0x3000, 0x3000},
                                                           {0xFEFF, 0xFEFF}});
  return is_among(code, spaces);
}

bool has_no_width(char32_t code) {
  static constexpr auto marks = std::to_array<CodeRange>(
      {{0x300, 0x36F}, {0x200B, 0x200D}, {0x20D0, 0x20FF}, {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF}});
  return is_among(code, marks);
}

}  // namespace switchback::language
