#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formula/syntax/source.hpp"
#include "formula/syntax/utf8.hpp"

namespace switchback::text {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break = "\u00A0";
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break.size());
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break.size());
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return lower;
}

std::string loose_name(std::string_view name) {
  std::string loose = lower_case(name);
  std::erase_if(loose, [](char c) { return std::string_view(" \t\r\n_-.").contains(c); });
  return loose;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const auto [code, bytes] = language::first_character(text);
    if (code == language::invalid_character && bytes == 1) {
      return false;
    }
    text.remove_prefix(bytes);
  }
  return true;
}

std::string quoted(std::string_view text) {
  return fmt::format("'{}'", language::shown(text));
}

std::string quoted_list(std::span<const std::string> words) {
  constexpr std::size_t most = 16;
  const std::size_t listed = std::min(words.size(), most);
  std::string list;
  for (std::size_t i = 0; i < listed; ++i) {
    list += i == 0 ? "" : i + 1 == words.size() ? " and " : ", ";
    list += quoted(words[i]);
  }
  return listed == words.size() ? list : fmt::format("{} and {} more", list, words.size() - listed);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace switchback::text
