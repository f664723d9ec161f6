#include <switchback/autodiff.hpp>

#include "formula/functions/arguments.hpp"
#include "formula/functions/table.hpp"

namespace switchback::language {
namespace {

template <Tensor (*reduce)(Tensor, const Axes&, Dims)>
Datum reduction(const Arguments& given) {
  return reduce(given.tensor(0), given.axes(1), given.dims(2));
}

std::vector<Function> reductions() {
  return {
      {"sum(x, axis=all, keepdims=false)", reduction<sum>},
      {"mean(x, axis=all, keepdims=false)", reduction<mean>},
      {"amax(x, axis=all, keepdims=false)", reduction<amax>},
      {"argmax(x, axis=all, keepdims=false)", reduction<argmax>},
      {"logsumexp(x, axis=all, keepdims=false)", reduction<logsumexp>},
      {"size(x)",
       [](const Arguments& given) -> Datum { return static_cast<double>(given.tensor(0).size()); }},
      {"matmul(a, b)",
       [](const Arguments& given) -> Datum { return matmul(given.tensor(0), given.tensor(1)); }},
      {"reshape(x, shape)",
       [](const Arguments& given) -> Datum { return reshape(given.tensor(0), given.integers(1)); }},
      {"expand_dims(x, axis)",
       [](const Arguments& given) -> Datum {
         return expand_dims(given.tensor(0), given.integer(1));
       }},
      {"broadcast(x, shape)",
       [](const Arguments& given) -> Datum { return broadcast(given.tensor(0), given.shape(1)); }},
      {"transpose(x, order=reversed)",
       [](const Arguments& given) -> Datum {
         return given.has(1) ? transpose(given.tensor(0), given.integers(1))
                             : transpose(given.tensor(0));
       }},
  };
}

}  // namespace

std::vector<Function> array_functions() {
  return join({reductions()});
}

}  // namespace switchback::language
