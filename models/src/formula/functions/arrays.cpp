// Reductions, scans, and the functions that make or rearrange arrays.
#include <switchback/autodiff.hpp>

#include "formula/functions/arguments.hpp"
#include "formula/functions/table.hpp"

namespace switchback::language {
namespace {

template <Tensor (*reduce)(Tensor, const Axes&, Dims)>
Datum reduction(const Arguments& given) {
  return reduce(given.tensor(0), given.axes(1), given.dims(2));
}

template <Tensor (*reduce)(Tensor, const Axes&, Integer, Dims)>
Datum spread(const Arguments& given) {
  return reduce(given.tensor(0), given.axes(1), given.integer(2, 0), given.dims(3));
}

template <Tensor (*combine)(const std::vector<Tensor>&, Integer)>
Datum joined(const Arguments& given) {
  // First, so that concatenate(a, b) is not blamed on its axis.
  const std::vector<Tensor>& pieces = given.tensors(0);
  return combine(pieces, given.integer(1, 0));
}

Axes last_axis_unless_given(const Arguments& given) {
  return given.has(1) ? given.axes(1) : Axes(-1);
}

Datum identity_matrix(const Arguments& given) {
  const std::int64_t rows = given.integer(0);
  return eye(rows, given.integer(1, rows), given.integer(2, 0));
}

double range_bound(const Datum& bound) {
  const Scalar number = bound.scalar();
  try {
    return number.item();
  } catch (const Error&) {
    throw Error(
        "arange has no slope along its arguments, so they cannot depend on the point. Use "
        "linspace(start, stop, count), or detach(x) for a constant.");
  }
}

Datum range(const Arguments& given) {
  const double first = range_bound(given[0]);
  const double step = given.has(2) ? range_bound(given[2]) : 1;
  return given.has(1) ? arange(first, range_bound(given[1]), step) : arange(0, first, step);
}

Datum padded(const Arguments& given) {
  const Tensor widths = given.indices(1);
  const std::span<const std::int64_t> numbers = widths.elements<std::int64_t>();
  if (widths.dimension() > 2 || (widths.dimension() > 0 && widths.shape(-1) != 2)) {
    throw Error(
        "pad: widths must be a number, a pair [before, after], or a list with a pair for each "
        "axis.");
  }
  std::vector<PadWidth> pairs;
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    pairs.emplace_back(numbers[i], numbers[widths.dimension() == 0 ? i : i + 1]);
  }
  return given.has(2) ? pad(given.tensor(0), pairs, given.tensor(2)) : pad(given.tensor(0), pairs);
}

std::vector<Function> reductions() {
  return {
      {"sum(x, axis=all, keepdims=false)", reduction<sum>},
      {"mean(x, axis=all, keepdims=false)", reduction<mean>},
      {"prod(x, axis=all, keepdims=false)", reduction<prod>},
      {"amax(x, axis=all, keepdims=false)", reduction<amax>},
      {"amin(x, axis=all, keepdims=false)", reduction<amin>},
      {"argmax(x, axis=all, keepdims=false)", reduction<argmax>},
      {"argmin(x, axis=all, keepdims=false)", reduction<argmin>},
      {"any(x, axis=all, keepdims=false)", reduction<any>},
      {"all(x, axis=all, keepdims=false)", reduction<all>},
      {"norm(x, axis=all, keepdims=false)", reduction<norm>},
      {"logsumexp(x, axis=all, keepdims=false)", reduction<logsumexp>},
      {"variance(x, axis=all, ddof=0, keepdims=false)", spread<variance>},
      {"stddev(x, axis=all, ddof=0, keepdims=false)", spread<stddev>},
      {"size(x)",
       [](const Arguments& given) -> Datum { return static_cast<double>(given.tensor(0).size()); }},
  };
}

std::vector<Function> along_an_axis() {
  return {
      {"softmax(x, axis=-1)",
       [](const Arguments& given) -> Datum {
         return softmax(given.tensor(0), last_axis_unless_given(given));
       }},
      {"log_softmax(x, axis=-1)",
       [](const Arguments& given) -> Datum {
         return log_softmax(given.tensor(0), last_axis_unless_given(given));
       }},
      {"cumsum(x, axis=all)",
       [](const Arguments& given) -> Datum {
         return given.has(1) ? cumsum(given.tensor(0), given.integer(1)) : cumsum(given.tensor(0));
       }},
      {"cumprod(x, axis=all)",
       [](const Arguments& given) -> Datum {
         return given.has(1) ? cumprod(given.tensor(0), given.integer(1))
                             : cumprod(given.tensor(0));
       }},
      {"diff(x, order=1, axis=-1)",
       [](const Arguments& given) -> Datum {
         return diff(given.tensor(0), given.integer(1, 1), given.integer(2, -1));
       }},
      {"sort(x, axis=-1)",
       [](const Arguments& given) -> Datum { return sort(given.tensor(0), given.integer(1, -1)); }},
      {"argsort(x, axis=-1)",
       [](const Arguments& given) -> Datum {
         return argsort(given.tensor(0), given.integer(1, -1));
       }},
  };
}

std::vector<Function> creation() {
  return {
      {"zeros(shape)", [](const Arguments& given) -> Datum { return zeros(given.integers(0)); }},
      {"ones(shape)", [](const Arguments& given) -> Datum { return ones(given.integers(0)); }},
      {"full(shape, value)",
       [](const Arguments& given) -> Datum { return full(given.integers(0), given.tensor(1)); }},
      {"zeros_like(x)",
       [](const Arguments& given) -> Datum { return zeros_like(given.tensor(0)); }},
      {"ones_like(x)", [](const Arguments& given) -> Datum { return ones_like(given.tensor(0)); }},
      {"eye(rows, columns=rows, offset=0)", identity_matrix},
      {"arange(start, stop=none, step=1)", range},
      {"linspace(start, stop, count=50, endpoint=true)",
       [](const Arguments& given) -> Datum {
         return linspace(given.tensor(0), given.tensor(1), given.integer(2, 50),
                         !given.has(3) || given.flag(3));
       }},
  };
}

std::vector<Function> shapes() {
  return {
      {"reshape(x, shape)",
       [](const Arguments& given) -> Datum { return reshape(given.tensor(0), given.integers(1)); }},
      {"flatten(x)", [](const Arguments& given) -> Datum { return flatten(given.tensor(0)); }},
      {"expand_dims(x, axis)",
       [](const Arguments& given) -> Datum {
         return expand_dims(given.tensor(0), given.integer(1));
       }},
      {"squeeze(x, axis=all)",
       [](const Arguments& given) -> Datum {
         return given.has(1) ? squeeze(given.tensor(0), given.integers(1))
                             : squeeze(given.tensor(0));
       }},
      {"broadcast(x, shape)",
       [](const Arguments& given) -> Datum { return broadcast(given.tensor(0), given.shape(1)); }},
      {"transpose(x, order=reversed)",
       [](const Arguments& given) -> Datum {
         return given.has(1) ? transpose(given.tensor(0), given.integers(1))
                             : transpose(given.tensor(0));
       }},
      {"flip(x, axis=all)",
       [](const Arguments& given) -> Datum {
         return given.has(1) ? flip(given.tensor(0), given.integers(1)) : flip(given.tensor(0));
       }},
      {"roll(x, shift, axis=all)",
       [](const Arguments& given) -> Datum {
         return given.has(2) ? roll(given.tensor(0), given.integer(1), given.integer(2))
                             : roll(given.tensor(0), given.integer(1));
       }},
      {"pad(x, widths, value=0)", padded},
      {"concatenate(arrays, axis=0)", joined<concatenate>, Form::list_first},
      {"stack(arrays, axis=0)", joined<stack>, Form::list_first},
  };
}

std::vector<Function> parts() {
  return {
      {"diag(x, offset=0)",
       [](const Arguments& given) -> Datum { return diag(given.tensor(0), given.integer(1, 0)); }},
      {"diagonal(x, offset=0)",
       [](const Arguments& given) -> Datum {
         return diagonal(given.tensor(0), given.integer(1, 0));
       }},
      {"diag_embed(x, offset=0)",
       [](const Arguments& given) -> Datum {
         return diag_embed(given.tensor(0), given.integer(1, 0));
       }},
      {"tril(x, offset=0)",
       [](const Arguments& given) -> Datum { return tril(given.tensor(0), given.integer(1, 0)); }},
      {"triu(x, offset=0)",
       [](const Arguments& given) -> Datum { return triu(given.tensor(0), given.integer(1, 0)); }},
      {"take_along_axis(x, indices, axis=-1)",
       [](const Arguments& given) -> Datum {
         return take_along_axis(given.tensor(0), given.indices(1), given.integer(2, -1));
       }},
      {"scatter_add(x, indices, values)",
       [](const Arguments& given) -> Datum {
         return scatter_add(given.tensor(0), given.indices(1), given.tensor(2));
       }},
      {"update(x, values, indices)",
       [](const Arguments& given) -> Datum {
         return update(given.tensor(0), given.tensor(1), given.indices(2));
       }},
  };
}

}  // namespace

std::vector<Function> array_functions() {
  return join({reductions(), along_an_axis(), creation(), shapes(), parts()});
}

}  // namespace switchback::language
