// Regular arrays. Made inside an objective, they are computed where they are used, tile by tile.
#pragma once

#include <concepts>
#include <switchback/ops/integers.hpp>
#include <switchback/ops/operand.hpp>

namespace switchback {

Tensor zeros(const Integers& shape, DType dtype = DType::float64);
Tensor ones(const Integers& shape, DType dtype = DType::float64);

/// `value` repeated, in its own type.
Tensor full(const Integers& shape, Tensor value);

Tensor zeros_like(const Tensor& x);
Tensor ones_like(const Tensor& x);

Tensor eye(Integer size, DType dtype = DType::float64);

/// Ones on the diagonal that lies `offset` places above the main one.
Tensor eye(Integer rows, Integer columns, Integer offset = 0, DType dtype = DType::float64);

namespace detail {
Tensor integer_range(Integer start, Integer stop, Integer step);
Tensor floating_range(double start, double stop, double step);
}  // namespace detail

/// start, start + step, ... short of `stop`: int64 if all three are integers, else float64.
template <Number Start, Number Stop, Number Step = int>
Tensor arange(Start start, Stop stop, Step step = 1) {
  if constexpr (std::integral<std::common_type_t<Start, Stop, Step>>) {
    return detail::integer_range(start, stop, step);
  } else {
    return detail::floating_range(static_cast<double>(start), static_cast<double>(stop),
                                  static_cast<double>(step));
  }
}

template <Number Stop>
Tensor arange(Stop stop) {
  return arange(0, stop);
}

/// `count` evenly spaced values along a new first axis. The ends may be arrays, and have slopes.
Tensor linspace(detail::Operand start, detail::Operand stop, Integer count = 50,
                bool endpoint = true);

}  // namespace switchback
