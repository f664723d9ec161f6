// What to tell a person whose text does not parse. Each guesses what they meant.
#pragma once

#include <string>
#include <string_view>

#include "formula/syntax/lexer.hpp"

namespace switchback::language {

inline constexpr std::string_view decimal_comma_advice =
    "Decimals take a point, not a comma: 1.5. Thousands take no separator.";

/// No token begins `text`.
std::string why_no_token(std::string_view text);

/// The lexer's next token stands where a value must.
std::string why_no_value(const Lexer& lexer);

/// The lexer's next token follows a value. `takes_comma` says whether a comma could stand there.
std::string why_no_operator(const Lexer& lexer, bool takes_comma);

/// Whether the comma at `place` has a digit on either side.
bool may_be_decimal_comma(const Source& source, Span place);

}  // namespace switchback::language
