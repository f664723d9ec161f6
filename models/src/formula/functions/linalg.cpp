#include <switchback/error.hpp>
#include <switchback/ops/linalg.hpp>
#include <switchback/ops/matmul.hpp>

#include "formula/functions/arguments.hpp"
#include "formula/functions/table.hpp"

namespace switchback::language {
namespace {

template <Tensor (*function)(Tensor)>
Datum of_one(const Arguments& given) {
  return function(given.tensor(0));
}

template <Tensor (*function)(Tensor, Tensor)>
Datum of_two(const Arguments& given) {
  return function(given.tensor(0), given.tensor(1));
}

Datum contraction(const Arguments& given) {
  std::vector<Tensor> operands;
  for (const Datum& operand : given.values().subspan(1)) {
    operands.push_back(operand.tensor());
  }
  return einsum(*given[0].get_if<std::string_view>(), std::as_const(operands));
}

/// Libraries disagree on which triangle is the default, so there is none.
Datum triangular_solution(const Arguments& given) {
  if (!given.has(2)) {
    throw Error(
        "solve_triangular must know which triangle to read. Add lower=true or lower=false.");
  }
  return solve_triangular(given.tensor(0), given.tensor(1),
                          given.flag(2) ? Triangle::lower : Triangle::upper);
}

}  // namespace

std::vector<Function> linalg_functions() {
  return {
      {"matmul(a, b)", of_two<matmul>},
      {"dot(a, b)", of_two<dot>},
      {"outer(a, b)", of_two<outer>},
      {"solve(a, b)", of_two<solve>},
      {"trace(a)", of_one<trace>},
      {"cholesky(a)", of_one<cholesky>},
      {"inv(a)", of_one<inv>},
      {"det(a)", of_one<det>},
      {"logdet(a)", of_one<logdet>},
      {"eigvalsh(a)", of_one<eigvalsh>},
      {"singular_values(a)", of_one<singular_values>},
      {"eigenvectors(a)",
       [](const Arguments& given) -> Datum { return eigh(given.tensor(0)).vectors; }},
      {"solve_triangular(a, b, lower=true or false)", triangular_solution},
      {"einsum('subscripts', a, ...)", contraction, Form::text_first},
  };
}

}  // namespace switchback::language
