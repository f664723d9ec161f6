#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <utility>

#include "formula/functions/arguments.hpp"

namespace switchback::language {

/// Calls `function` on the first `Count` values: as Scalars if all are, and as Tensors otherwise.
template <std::size_t Count, class Generic>
Datum apply_elementwise(Generic function, std::span<const Datum> values) {
  return [&]<std::size_t... Position>(std::index_sequence<Position...>)->Datum {
    if (!(values[Position].is_scalar() && ...)) {
      return function(values[Position].tensor()...);
    }
    const auto result = function(values[Position].scalar()...);
    if constexpr (std::same_as<decltype(result), const Scalar>) {
      if ((values[Position].is_constant() && ...)) {
        return result.item();
      }
    }
    return result;
  }
  (std::make_index_sequence<Count>());
}

/// A function of `Count` operands, from a generic lambda that captures nothing.
template <std::size_t Count, std::default_initializable Generic>
Function elementwise(std::string_view signature, Generic /*function*/) {
  return {signature, [](const Arguments& arguments) {
            return apply_elementwise<Count>(Generic(), arguments.values());
          }};
}

}  // namespace switchback::language
