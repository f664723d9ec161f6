// The optimizers' own view of a problem: flat vectors, and no templates.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <switchback/tape/blocks.hpp>
#include <switchback/tape/params.hpp>
#include <vector>

namespace switchback {

enum class Goal : std::uint8_t { minimum, maximum };

namespace detail {

/// Indices of examples.
using Rows = std::span<const std::int64_t>;

/// Returns the value at x and writes the gradient. `rows` is empty unless there are examples.
using FlatObjective =
    std::function<double(std::span<const double> x, Rows rows, std::span<double> gradient)>;
/// The same objective for the tape to record.
using RecordedObjective = std::function<Tensor(Blocks blocks, Rows rows)>;

struct Problem {
  /// If it is empty, it is made from `recorded`.
  FlatObjective objective{};
  /// The blocks of the start, with their names and constraints.
  Params start{};
  Goal goal = Goal::minimum;
  /// Of an objective that is a mean over examples: how many there are.
  std::size_t examples = 0;
  /// Unless the gradient is written by hand.
  RecordedObjective recorded{};
  /// Whether `recorded` is likely to use nothing but Scalars.
  bool is_of_scalars = false;
  /// The value alone, if a hand-written gradient should be checked against it.
  std::function<double(std::span<const double> x, Rows rows)> value{};
};

}  // namespace detail

}  // namespace switchback
