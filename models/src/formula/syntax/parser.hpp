#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "formula/program.hpp"
#include "formula/syntax/lexer.hpp"

namespace switchback::language {

enum class Until : std::uint8_t { end, comma_or_end };

/// Reads one expression, and leaves the token that ends it in the lexer.
Expression parse_expression(Lexer& lexer, Until until);

std::optional<Constant> find_constant(std::string_view name);
std::vector<std::string_view> constant_names();

}  // namespace switchback::language
