#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <utility>

#include "formula/functions/arguments.hpp"

namespace switchback::language {

/// What to keep of the `result` of single numbers: a constant if they all are. Nothing if constants
/// made a NaN or an infinity, which find_non_finite traces only through tensors.
std::optional<Datum> settle(const Datum& result, std::span<const Datum> operands);

template <class Generic, std::size_t... Position>
Datum apply_elementwise(Generic function, std::span<const Datum> values,
                        std::index_sequence<Position...> /*positions*/) {
  if ((values[Position].is_scalar() && ...)) {
    if (std::optional<Datum> result = settle(function(values[Position].scalar()...), values)) {
      return std::move(*result);
    }
  }
  return function(values[Position].tensor()...);
}

/// Calls `function` on `Count` values: as Scalars if all are, and as Tensors otherwise.
template <std::size_t Count, class Generic>
Datum apply_elementwise(Generic function, std::span<const Datum> values) {
  return apply_elementwise(function, values, std::make_index_sequence<Count>());
}

/// A function of `Count` operands, from a generic lambda that captures nothing.
template <std::size_t Count, std::default_initializable Generic>
Function elementwise(std::string_view signature, Generic /*function*/) {
  return {signature, [](const Arguments& arguments) {
            return apply_elementwise<Count>(Generic(), arguments.values());
          }};
}

}  // namespace switchback::language
