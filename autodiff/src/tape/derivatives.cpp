// Every other derivative, in terms of the gradient.
#include "tape/derivatives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>
#include <switchback/tape/recording.hpp>

#include "ops/internal.hpp"
#include "tape/scalar_replay.hpp"
#include "tape/sweep.hpp"

namespace switchback::detail {
namespace {

Blocks gradient(const BlockFunction& objective, const Blocks& x) {
  Recording recording;
  const Tensor result = objective(recording.watch(x));
  return recording.differentiate(result, Wanted::gradients).gradients;
}

void require_same_shape(std::string_view operation, const Tensor& vector, const Tensor& like) {
  if (vector.shape() != like.shape()) {
    throw Error(fmt::format("{}: the vector has the shape {}, but it must have the shape {}.",
                            operation, to_string(vector.shape()), to_string(like.shape())));
  }
}

Blocks float64_direction(std::string_view operation, Blocks direction, const Blocks& x) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    require_same_shape(operation, direction[i], x[i]);
    direction[i] = cast<double>(std::move(direction[i]));
  }
  return direction;
}

/// The shape and the floating type of a function's outputs.
struct Form {
  explicit Form(const Tensor& outputs)
      : shape(outputs.shape()),
        dtype(is_floating(outputs.dtype()) ? outputs.dtype() : DType::float64) {}

  [[nodiscard]] Tensor ones() const { return broadcast(number(dtype, 1), shape); }

  Shape shape;
  DType dtype;
};

bool has_nan(const Blocks& blocks) {
  return std::ranges::any_of(blocks, [](const Tensor& block) {
    return block.size() != 0 && static_cast<bool>(isnan(amax(block)));
  });
}

/// Masks for slopes of zero are seldom needed, so they are kept for a second try.
Blocks again_if_nan(const std::function<Blocks()>& derivative) {
  Blocks result = derivative();
  if (!has_nan(result)) {
    return result;
  }
  const ZeroSlopesDeselect scope;
  return derivative();
}

/// v' J is linear in v, so its gradient with respect to v, along a direction, is J times that.
Tensor jvp_at(const BlockFunction& function, const Blocks& x, const Blocks& direction,
              const Tensor& ones) {
  return again_if_nan([&] {
    Recording recording;
    const Tensor along =
        weighted_sum("jvp", vjp(function, x, recording.watch({ones})[0]), direction);
    const auto [value, gradients] = recording.differentiate(along, Wanted::value_and_gradients);
    // A zero that meets a pole gives NaN going backward, but would pass for a zero going forward.
    const Tensor& product = gradients[0];
    const bool hides_nan = has_nan({value}) && !has_nan({product});
    return Blocks{hides_nan ? where(product == 0, std::nan(""), product) : product};
  })[0];
}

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

Tensor weighted_sum(std::string_view operation, const Blocks& values, const Blocks& weights) {
  Tensor total;
  for (std::size_t i = 0; i < values.size(); ++i) {
    require_same_shape(operation, weights[i], values[i]);
    const Tensor weight =
        cast(weights[i], is_floating(values[i].dtype()) ? values[i].dtype() : DType::float64);
    // A constant weight of zero does not select its value, so that a pole there spoils nothing.
    const bool is_constant = node_of(weight).level == 0;
    const Tensor term = sum(chain(weight, is_constant ? where(weight, values[i], 0) : values[i]));
    total = i == 0 ? term : total + term;
  }
  return total;
}

Blocks vjp(const BlockFunction& function, const Blocks& x, const Tensor& weights) {
  return gradient(
      [&](Blocks at) { return weighted_sum("vjp", {function(std::move(at))}, {weights}); }, x);
}

Tensor jvp(const BlockFunction& function, const Blocks& x, const Blocks& direction) {
  std::optional<ScalarReplay> replay(std::in_place, function, x, ScalarReplay::Order::first);
  if (replay->applies()) {
    if (const auto product = replay->jvp(float64_direction("jvp", direction, x))) {
      return product->front();
    }
  }
  const Form outputs(replay->outputs());
  replay.reset();
  return jvp_at(function, x, direction, outputs.ones());
}

Blocks hvp(const BlockFunction& objective, const Blocks& x, const Blocks& direction) {
  const auto slope = [&](const Blocks& at) {
    return weighted_sum("hvp", gradient(objective, at), direction);
  };
  return again_if_nan([&] { return gradient(slope, x); });
}

Blocks hvp_of_scalars(const BlockFunction& objective, const Blocks& x, const Blocks& direction) {
  if (const ScalarReplay replay(objective, x, ScalarReplay::Order::second); replay.applies()) {
    require_one_number(replay.outputs());
    if (std::optional<Blocks> product = replay.hvp(float64_direction("hvp", direction, x))) {
      return std::move(*product);
    }
  }
  return hvp(objective, x, direction);
}

Tensor jacobian(const BlockFunction& function, const Blocks& x, const Shape& columns) {
  std::optional<ScalarReplay> replay(std::in_place, function, x, ScalarReplay::Order::first);
  const Form outputs(replay->outputs());
  Table table(outputs.shape, columns);
  const auto replayed_row = [&](std::size_t row) { return replay->row(row); };
  const auto replayed_column = [&](std::size_t j) { return replay->jvp(unit_vector(x, j)); };
  const bool is_replayed =
      replay->applies() && table.fill_cheaper_way(replayed_row, replayed_column);
  replay.reset();
  if (!is_replayed) {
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
  if (!is_replayed) {
    table.fill_rows([&](std::size_t row) { return hvp(objective, x, unit_vector(x, row)); });
  }
  return table.tensor(x);
}

}  // namespace switchback::detail
