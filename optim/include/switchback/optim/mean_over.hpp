#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <switchback/ops/integers.hpp>
#include <switchback/tape/tensor.hpp>
#include <utility>

namespace switchback {

namespace detail {

/// Throws unless there is at least one example.
std::size_t count_examples(std::int64_t examples);
Tensor rows_tensor(std::span<const std::int64_t> rows);
Tensor all_rows(std::size_t examples);

}  // namespace detail

/// An objective that is a mean over examples, so that a mini-batch estimates it.
template <class F>
struct MeanOver {
  std::size_t examples;
  F batch_mean;

  /// The mean over all the examples.
  template <class X>
    requires std::invocable<const F&, X&, const Tensor&>
  auto operator()(X&& x) const {
    const Tensor rows = detail::all_rows(examples);
    return batch_mean(x, rows);
  }
};

/// `batch_mean(x, rows)` returns the mean loss of the examples that `rows`, an int64 vector, names.
template <class F>
MeanOver<F> mean_over(Integer examples, F batch_mean) {
  return {detail::count_examples(examples.value), std::move(batch_mean)};
}

template <class F>
inline constexpr bool is_mean_over = false;

template <class F>
inline constexpr bool is_mean_over<MeanOver<F>> = true;

}  // namespace switchback
