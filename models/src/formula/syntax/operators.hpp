#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace switchback::language {

/// From the loosest to the tightest. `!` binds as it does in C++, and `not` as in Python.
enum class Precedence : std::uint8_t {
  disjunction,
  conjunction,
  negation,
  comparison,
  sum,
  product,
  sign,
  power,
};

struct Operator {
  std::string_view symbol;
  std::string_view function;
  Precedence precedence;
  std::size_t operands = 2;
};

inline constexpr auto operators = std::to_array<Operator>({
    {"+", "add", Precedence::sum},
    {"-", "subtract", Precedence::sum},
    {"*", "multiply", Precedence::product},
    {"/", "divide", Precedence::product},
    {"@", "matmul", Precedence::product},
    {"^", "pow", Precedence::power},
    {"==", "equal", Precedence::comparison},
    {"!=", "not_equal", Precedence::comparison},
    {"<", "less", Precedence::comparison},
    {"<=", "less_equal", Precedence::comparison},
    {">", "greater", Precedence::comparison},
    {">=", "greater_equal", Precedence::comparison},
    {"&&", "logical_and", Precedence::conjunction},
    {"||", "logical_or", Precedence::disjunction},
    {"-", "negate", Precedence::sign, 1},
    {"!", "logical_not", Precedence::sign, 1},
    {"not", "logical_not", Precedence::negation, 1},
});

}  // namespace switchback::language
