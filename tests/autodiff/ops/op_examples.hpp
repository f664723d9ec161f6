// How the test of the table of operations calls each of them.
#pragma once

#include <functional>
#include <map>
#include <string_view>

#include "support/tensors.hpp"

namespace support {

/// A use of one operation on the positive blocks a (3, 11), b (11) and c (3, 1), which hold no
/// ties.
using OpExample = std::function<Tensor(const Params&)>;

/// By the operation's name. An elementwise one needs an example only if its domain does not hold
/// 0.3 to 1.5.
inline std::map<std::string_view, OpExample>& op_examples() {
  static std::map<std::string_view, OpExample> examples;
  return examples;
}

/// Adds examples from the test file of their family.
struct AddOpExamples {
  AddOpExamples(std::initializer_list<std::pair<const std::string_view, OpExample>> examples) {
    op_examples().insert(examples);
  }
};

/// For an operation that appears only in the derivative of another.
inline OpExample derivative_of(const OpExample& example) {
  return [example](const Params& p) {
    return sb::grad([&](const Params& q) { return sum(sin(example(q))); }, p)["a"];
  };
}

}  // namespace support
