#pragma once

#include <string>
#include <string_view>
#include <switchback/formula/formula.hpp>
#include <utility>
#include <vector>

namespace switchback {

/// A gradient written as text, such as "x=sin(y), y=x*cos(y)". It is a hand-written gradient for
/// `check_gradient`, `compare_gradient` and `with_gradient`.
class GradientFormula {
 public:
  /// Throws FormulaError for bad syntax, and unless there is one formula for each name of `point`.
  GradientFormula(std::string_view text, const Params& point);

  /// Whether it is only numbers, which may hold at one point alone.
  [[nodiscard]] bool is_constant() const;

  /// A formula that gives a single number counts for each element of its block.
  Params operator()(const Params& point) const;

 private:
  std::vector<std::pair<std::string, Formula>> slopes_;
};

}  // namespace switchback
