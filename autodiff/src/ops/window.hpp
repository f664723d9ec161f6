// Evenly spaced parts of one axis, and the positions along it.
#pragma once

#include <switchback/tape/tensor.hpp>

namespace switchback::detail {

/// `count` positions of one axis: start, start + step, ...
struct Window {
  std::int64_t start;
  std::int64_t step;
  std::size_t count;
};

/// The `count` adjacent positions from `start` on.
constexpr Window run_of(std::size_t start, std::size_t count) {
  return {static_cast<std::int64_t>(start), 1, count};
}

/// The part of `x` in a window that is known to fit.
Tensor cut(Tensor x, std::size_t axis, Window window);

/// The adjoint of `cut`: `x` in the window of an axis of `extent` positions, and zeros around it.
Tensor embed(Tensor x, std::size_t axis, Window window, std::size_t extent);

/// `count` numbers from the single number `first` up, in its type, which is not bool.
Tensor iota(Tensor first, std::size_t count);

}  // namespace switchback::detail
