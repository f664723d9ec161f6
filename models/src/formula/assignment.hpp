#pragma once

#include <string>
#include <string_view>
#include <switchback/tape/params.hpp>

#include "formula/syntax/lexer.hpp"

namespace switchback::language {

/// Reads the "x=" of a list such as `example`. The name must not be `taken`.
std::string read_assigned_name(Lexer& lexer, const Params& taken, std::string_view example);

}  // namespace switchback::language
