// Holds a function that is composed of several operations against finite differences.
#pragma once

#include <functional>

#include "support/tensors.hpp"

namespace support {

using TensorFunction = std::function<Tensor(const Tensor&)>;

/// Checks first and second derivatives in both engines, and the first in float32.
inline Verdict has_right_slopes(const TensorFunction& function, const Tensor& point) {
  const auto weighed = [](const Tensor& y) {
    return sum(sin(y) * (0.5 + sb::Random(5).uniform(y.shape(), y.dtype())));
  };
  const TensorFunction first = [&](const Tensor& x) { return weighed(function(x)); };
  const TensorFunction second = [&](const Tensor& x) { return weighed(sb::grad(first, x)); };
  const Tensor narrow = cast<float>(point);
  if (function(narrow).dtype() != sb::DType::float32) {
    return failure("float32 was widened");
  }
  for (const sb::Engine engine : {sb::Engine::fused, sb::Engine::reference}) {
    const sb::EngineScope scope(engine);
    for (const auto& [objective, at] :
         {std::pair(first, point), {second, point}, {first, narrow}}) {
      if (const auto check = sb::check_gradient(objective, at);
          check.verdict != sb::Verdict::pass) {
        return failure(fmt::format("{}", check));
      }
    }
  }
  return true;
}

}  // namespace support
