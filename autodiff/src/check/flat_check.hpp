// The check itself, on a flat vector. It knows nothing of the tape.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <switchback/check/report.hpp>
#include <switchback/dtype.hpp>
#include <vector>

namespace switchback::check {

/// Up to this many inputs, each is checked on its own.
inline constexpr std::size_t most_components = 2048;

struct FlatFunction {
  struct Block {
    std::string name;
    std::size_t size;
    DType dtype;  ///< what the function rounds these inputs to
  };

  std::function<double(std::span<const double>)> value;
  std::vector<Block> blocks;  ///< in the order in which they lie in the vector
  std::function<std::string(std::size_t)> component_name;
};

/// Holds `gradient` against differences of `function` around `x`.
GradientCheck check_flat(const FlatFunction& function, std::span<const double> x,
                         std::span<const double> gradient);

}  // namespace switchback::check
