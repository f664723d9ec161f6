#pragma once

#include <string_view>
#include <switchback/ops/operand.hpp>

namespace switchback {

namespace detail {
void attach_label(const Tensor& value, std::string_view name);
void attach_label(Scalar value, std::string_view name);
}  // namespace detail

/// Returns `value`, which `find_non_finite` then calls `name`. Otherwise it does nothing, so it can
/// stay in an objective.
template <Value X>
X label(X value, [[maybe_unused]] std::string_view name) {
  if constexpr (!IsNumber<X>) {
    detail::attach_label(value, name);
  }
  return value;
}

}  // namespace switchback
