// A parsed formula: steps for a stack machine, so that nothing recurses over it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "formula/functions/function.hpp"
#include "formula/syntax/source.hpp"

namespace switchback::language {

/// Pushes a number or a truth value.
using Constant = std::variant<double, bool>;

/// Pushes the text that its place holds between quotes.
struct Quote {};

/// Pushes the value of a name.
struct Load {
  std::size_t name;
};

/// Replaces `count` values with a function of them. Operators are calls too.
struct Call {
  const Function* function;
  std::size_t count;
  /// The parameters that the last values were named for.
  std::vector<std::size_t> named = {};
};

/// Replaces `count` values with the array of them.
struct List {
  std::size_t count;
  /// Leaves them side by side, for a function that takes arrays of different shapes.
  bool is_loose = false;
};

/// What stands between the commas of an index.
struct Subscript {
  std::uint8_t colons = 0;
  /// Whether start, stop and step are written. Without colons, the first is the index.
  std::array<bool, 3> is_given{};
  bool is_new_axis = false;
};

/// Replaces an array, and the values that its subscripts give, with that part of it.
struct Index {
  std::vector<Subscript> subscripts;
  std::size_t count;
};

struct Step {
  std::variant<Constant, Quote, Load, Call, List, Index> action;
  Span place;
};

struct Expression {
  std::vector<Step> steps;
  std::vector<std::string> names;
  std::vector<Span> first_uses;                            ///< of each name
  std::unordered_map<std::string, std::size_t> positions;  ///< in `names`
  std::unordered_map<std::string, Span> constants;         ///< the first use of each, such as pi
};

struct Program {
  Source source;
  Expression expression;
};

}  // namespace switchback::language
