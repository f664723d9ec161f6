// The optimizers' own view of a problem: flat vectors, and no templates.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <switchback/optim/method.hpp>
#include <switchback/optim/options.hpp>
#include <switchback/optim/result.hpp>
#include <switchback/tape/block_layout.hpp>
#include <vector>

namespace switchback::detail {

enum class Goal : std::uint8_t { minimum, maximum };

/// Indices of examples.
using Rows = std::span<const std::int64_t>;

/// The elements from `first` up to, but without, `last`.
struct IndexRange {
  std::size_t first = 0;
  std::size_t last = 0;
};

struct Problem {
  /// Returns the value at x and writes the gradient. `rows` is empty unless there are `examples`.
  std::function<double(std::span<const double> x, Rows rows, std::span<double> gradient)>
      objective{};
  std::vector<double> start{};
  Goal goal = Goal::minimum;
  /// Of an objective that is a mean over examples: how many there are.
  std::size_t examples = 0;
  /// The elements that the objective rounds to float32.
  std::vector<IndexRange> float32{};
};

std::vector<IndexRange> float32_ranges(const BlockLayout& layout);

using FlatResult = Result<std::vector<double>>;

FlatResult optimize(const Problem& problem, const Method& method, const Options& options);
FlatResult optimize(const Problem& problem, const Method& method, const BatchOptions& options);

}  // namespace switchback::detail
