// Objectives written as text. docs/formulas.md describes the language.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <switchback/formula/error.hpp>
#include <switchback/tape/params.hpp>
#include <switchback/tape/scalar.hpp>
#include <vector>

namespace switchback {

namespace language {
struct Program;
}  // namespace language

/// A formula such as "x*sin(y)", parsed once. It is an objective for `grad`, `minimize` and
/// `check_gradient`. Copies are cheap, and threads may share one.
class Formula {
 public:
  /// In bytes.
  static constexpr std::size_t max_length = 10'000'000;
  /// The most brackets that may be open at once.
  static constexpr std::size_t max_nesting = 1000;

  /// Throws FormulaError for bad syntax, an unknown function or a wrong number of arguments.
  explicit Formula(std::string_view text);

  [[nodiscard]] const std::string& text() const;

  /// The names that need values, in the order of their first use.
  [[nodiscard]] const std::vector<std::string>& names() const;

  /// The value, of any shape. Each name must be in either `point` or `data`, which may hold others.
  ///
  /// Throws FormulaError for a name without a value, and for shapes or indices that do not fit. A
  /// DomainError keeps its type, so that an optimizer rejects the trial.
  Tensor operator()(const Params& point, const Params& data = {}) const;

  /// The value of a formula of single numbers, given in the order of `names()`.
  Scalar operator()(const std::vector<Scalar>& values) const;

  /// How each function of the language is called, as in "atan2(y, x)", in alphabetical order.
  static std::vector<std::string_view> functions();

 private:
  std::shared_ptr<const language::Program> program_;
};

}  // namespace switchback
