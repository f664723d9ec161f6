// Jacobians and Hessians, a line at a time.
#include <algorithm>
#include <memory>
#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/tape/recording.hpp>

#include "ops/internal.hpp"
#include "tape/derivatives.hpp"
#include "tape/scalar_replay.hpp"

namespace switchback::detail {
namespace {

/// 1 at `position`, counted through all the blocks, and 0 elsewhere.
Blocks unit_vector(const Blocks& like, std::size_t position) {
  Blocks blocks;
  for (const Tensor& block : like) {
    blocks.push_back(Tensor::generate<double>(block.shape(), [&](std::span<double> elements) {
      std::ranges::fill(elements, 0);
      if (position < elements.size()) {
        elements[position] = 1;
      }
    }));
    position -= block.size();  // past its block, it wraps to a number that no block reaches
  }
  return blocks;
}

/// The matrix whose rows, or columns, `line` gives.
class Table {
 public:
  using Line = std::function<std::optional<Blocks>(std::size_t)>;

  Table(Shape rows, const Shape& columns)
      : rows_(element_count(rows)), columns_(element_count(columns)) {
    std::ranges::copy(columns, std::back_inserter(rows));
    numbers_ = Tensor::generate<double>(rows, [&](std::span<double> all) {
      std::ranges::fill(all, 0);
      elements_ = all;
    });
  }

  /// These stop, and return false, at the first line that has no answer.
  bool fill_rows(const Line& line) { return fill(line, rows_, columns_, 1); }
  bool fill_cheaper_way(const Line& row, const Line& column) {
    constexpr std::size_t rows_for_a_column = 2;  // in time
    return rows_ <= rows_for_a_column * columns_ ? fill_rows(row)
                                                 : fill(column, columns_, 1, columns_);
  }

  [[nodiscard]] Tensor tensor(const Blocks& x) const {
    const auto is_single = [](const Tensor& block) { return block.dtype() == DType::float32; };
    const bool is_all_single = !x.empty() && std::ranges::all_of(x, is_single);
    return cast(linked_.empty() ? numbers_ : reshaped(stack(linked_), numbers_.shape()),
                is_all_single ? DType::float32 : DType::float64);
  }

 private:
  bool fill(const Line& line, std::size_t count, std::size_t line_stride, std::size_t stride) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::optional<Blocks> blocks = line(i);
      if (!blocks) {
        return false;
      }
      set(i * line_stride, stride, *blocks);
    }
    return true;
  }

  void set(std::size_t position, std::size_t stride, const Blocks& blocks) {
    for (const Tensor& block : blocks) {
      if (node_of(block).level != 0 && linked_.empty()) {
        linked_.assign(elements_.begin(), elements_.end());
      }
      if (linked_.empty()) {
        const Tensor numbers = cast<double>(block);
        spread(numbers.elements<double>(), elements_, position, stride);
      } else {
        spread(scalars(block), linked_, position, stride);
      }
      position += block.size() * stride;
    }
  }

  static void spread(const auto& values, auto& table, std::size_t position, std::size_t stride) {
    for (const auto value : values) {
      table[position] = value;
      position += stride;
    }
  }

  std::size_t rows_;
  std::size_t columns_;
  Tensor numbers_;
  std::span<double> elements_;  ///< of those
  std::vector<Scalar> linked_;  ///< in their place, once one depends on an outer recording
};

/// One recording of a function, swept once for each row of its Jacobian.
class SharedRecording {
 public:
  /// An outer recording would have to follow the rows out of this one.
  static bool is_possible() { return Tape::of_this_thread().depth() == 0; }

  SharedRecording(const std::function<Blocks(Blocks)>& function, const Blocks& x)
      : outputs_(function(recording_.watch(x))) {}

  /// Nothing if a NaN arises, since a recording of its own may have a remedy for that.
  std::optional<Blocks> row(std::size_t position) {
    const Tensor output = weighted_sum("jacobian", outputs_, unit_vector(outputs_, position));
    auto [value, gradients] = recording_.differentiate(output, Wanted::value_and_gradients);
    return has_nan({value}) || has_nan(gradients) ? std::nullopt
                                                  : std::optional(std::move(gradients));
  }

 private:
  Recording recording_;
  Blocks outputs_;
};

/// The lines of a table, from a recording that is made when the first is asked for.
Table::Line shared_lines(std::function<Blocks(Blocks)> function, Blocks x) {
  return [function = std::move(function), x = std::move(x),
          shared = std::shared_ptr<SharedRecording>()](std::size_t i) mutable {
    if (!shared) {
      shared = std::make_shared<SharedRecording>(function, x);
    }
    return shared->row(i);
  };
}

bool fill_from_one_recording(Table& table, const BlockFunction& function, const Blocks& x,
                             const Tensor& ones) {
  const auto outputs = [&](Blocks at) { return Blocks{function(std::move(at))}; };
  // v' J is linear in v, and the rows of its Jacobian are the columns of J.
  const auto weighted_rows = [&](const Blocks& weights) { return vjp(function, x, weights[0]); };
  try {
    return SharedRecording::is_possible() &&
           table.fill_cheaper_way(shared_lines(outputs, x), shared_lines(weighted_rows, {ones}));
  } catch (const Error&) {
    return false;  // a custom pullback may serve for rows only; any other fault recurs
  }
}

void fill_by_recording(Table& table, const BlockFunction& function, const Blocks& x,
                       const Tensor& ones) {
  const auto row = [&](std::size_t i) { return vjp(function, x, unit_vector({ones}, i)[0]); };
  const auto column = [&](std::size_t j) -> std::optional<Blocks> {
    try {
      return Blocks{jvp_at(function, x, unit_vector(x, j), ones)};
    } catch (const Error&) {
      return std::nullopt;  // a custom pullback may serve for rows only; any other fault recurs
    }
  };
  if (!table.fill_cheaper_way(row, column)) {
    table.fill_rows(row);
  }
}

}  // namespace

Tensor jacobian(const BlockFunction& function, const Blocks& x, const Shape& columns) {
  std::optional<ScalarReplay> replay(std::in_place, function, x, ScalarReplay::Order::first);
  const Form outputs(replay->outputs());
  Table table(outputs.shape, columns);
  const auto replayed_row = [&](std::size_t row) { return replay->row(row); };
  const auto replayed_column = [&](std::size_t j) { return replay->jvp(unit_vector(x, j)); };
  const bool is_replayed =
      replay->applies() && table.fill_cheaper_way(replayed_row, replayed_column);
  replay.reset();
  if (!is_replayed && !fill_from_one_recording(table, function, x, outputs.ones())) {
    fill_by_recording(table, function, x, outputs.ones());
  }
  return table.tensor(x);
}

Tensor hessian(const BlockFunction& objective, const Blocks& x, const Shape& columns) {
  std::optional<ScalarReplay> replay(std::in_place, objective, x, ScalarReplay::Order::second);
  require_one_number(replay->outputs());
  Table table(columns, columns);
  const auto replayed_row = [&](std::size_t row) { return replay->hvp(unit_vector(x, row)); };
  const bool is_replayed = replay->applies() && table.fill_rows(replayed_row);
  replay.reset();
  const auto slopes = [&](const Blocks& at) { return gradient(objective, at); };
  const bool is_filled =
      is_replayed || (SharedRecording::is_possible() && table.fill_rows(shared_lines(slopes, x)));
  if (!is_filled) {
    table.fill_rows([&](std::size_t row) { return hvp(objective, x, unit_vector(x, row)); });
  }
  return table.tensor(x);
}

}  // namespace switchback::detail
