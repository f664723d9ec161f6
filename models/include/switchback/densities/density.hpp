// How a log density is called with any mix of Tensors, Scalars and numbers.
#pragma once

#include <array>
#include <string_view>
#include <switchback/ops/operand.hpp>

namespace switchback::detail {

/// One formula, compiled for Tensors and for Scalars.
template <std::size_t Arity>
struct Density {
  std::string_view name;
  Tensor (*of_tensors)(const std::array<Tensor, Arity>&);
  Scalar (*of_scalars)(const std::array<Scalar, Arity>&);

  /// A Tensor if any operand is an array, else a Scalar if any is one, else a double.
  template <class... Ts>
  auto operator()(Ts&&... operands) const {
    if constexpr (TensorOperands<Ts...>) {
      return of_tensors(floating_tensors(name, std::forward<Ts>(operands)...));
    } else if constexpr (Operands<Ts...>) {
      return of_scalars({operands...});
    } else {
      return of_scalars({operands...}).item();
    }
  }
};

}  // namespace switchback::detail
