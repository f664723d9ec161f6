// Comparing and quoting what people write in files.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace switchback::text {

/// Without the spaces, tabs and no-break spaces around it.
std::string_view trimmed(std::string_view text);

/// With ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// Also without spaces, underscores, hyphens and points, so that "Body Mass" is "body_mass".
std::string loose_name(std::string_view name);

bool is_utf8(std::string_view text);

/// For a message: in quotes, printable, and cut short if it is long.
std::string quoted(std::string_view text);

/// "'a', 'b' and 'c'", or the first few and how many more.
std::string quoted_list(std::span<const std::string> words);

/// "1 row" or "2 rows".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace switchback::text
