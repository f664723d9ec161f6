// Every other derivative, in terms of the gradient.
#include "tape/derivatives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>
#include <switchback/tape/recording.hpp>

#include "ops/internal.hpp"
#include "tape/sweep.hpp"

namespace switchback::detail {
namespace {

Blocks gradient(const BlockFunction& objective, const Blocks& x) {
  Recording recording;
  const Tensor result = objective(recording.watch(x));
  return recording.differentiate(result, Wanted::gradients).gradients;
}

/// The shape and type of the outputs. Nothing is computed that `function` does not read.
Tensor ones_like_outputs(const BlockFunction& function, const Blocks& x) {
  Shape shape;
  DType dtype = DType::float64;
  {
    Recording recording;
    const Tensor outputs = function(recording.watch(x));
    shape = outputs.shape();
    dtype = is_floating(outputs.dtype()) ? outputs.dtype() : dtype;
  }
  return broadcast(number(dtype, 1), shape);
}

/// v' J is linear in v, so its gradient with respect to v, along a direction, is J times that.
Tensor jvp_at(const BlockFunction& function, const Blocks& x, const Blocks& direction,
              const Tensor& ones) {
  const auto along = [&](const Blocks& v) {
    return weighted_sum("jvp", vjp(function, x, v[0]), direction);
  };
  return gradient(along, {ones})[0];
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

/// The matrix whose rows, or columns, `line` gives. Scalars carry any dependence on outer
/// recordings.
class Table {
 public:
  Table(const Shape& rows, const Shape& columns) : shape_(rows), columns_(element_count(columns)) {
    std::ranges::for_each(columns, [&](std::size_t extent) { shape_.push_back(extent); });
    elements_.resize(element_count(shape_));
  }

  void set_row(std::size_t row, const Blocks& blocks) { set(row * columns_, 1, blocks); }
  void set_column(std::size_t column, const Blocks& blocks) { set(column, columns_, blocks); }

  [[nodiscard]] Tensor tensor(const Blocks& x) const {
    const auto is_single = [](const Tensor& block) { return block.dtype() == DType::float32; };
    const bool is_all_single = !x.empty() && std::ranges::all_of(x, is_single);
    return cast(reshaped(stack(elements_), shape_),
                is_all_single ? DType::float32 : DType::float64);
  }

 private:
  void set(std::size_t position, std::size_t stride, const Blocks& blocks) {
    for (const Tensor& block : blocks) {
      for (const Scalar element : scalars(block)) {
        elements_[position] = element;
        position += stride;
      }
    }
  }

  Shape shape_;
  std::size_t columns_;
  std::vector<Scalar> elements_;
};

}  // namespace

Tensor weighted_sum(std::string_view operation, const Blocks& values, const Blocks& weights) {
  Tensor total;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (weights[i].shape() != values[i].shape()) {
      throw Error(fmt::format("{}: the vector has the shape {}, but it must have the shape {}.",
                              operation, to_string(weights[i].shape()),
                              to_string(values[i].shape())));
    }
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
  return jvp_at(function, x, direction, ones_like_outputs(function, x));
}

Blocks hvp(const BlockFunction& objective, const Blocks& x, const Blocks& direction) {
  return gradient(
      [&](const Blocks& at) { return weighted_sum("hvp", gradient(objective, at), direction); }, x);
}

Tensor jacobian(const BlockFunction& function, const Blocks& x, const Shape& columns) {
  constexpr std::size_t rows_for_a_column = 2;  // in time
  const Tensor ones = ones_like_outputs(function, x);
  Table table(ones.shape(), columns);
  if (ones.size() <= rows_for_a_column * element_count(columns)) {
    for (std::size_t row = 0; row < ones.size(); ++row) {
      table.set_row(row, vjp(function, x, unit_vector({ones}, row)[0]));
    }
  } else {
    for (std::size_t column = 0; column < element_count(columns); ++column) {
      table.set_column(column, {jvp_at(function, x, unit_vector(x, column), ones)});
    }
  }
  return table.tensor(x);
}

Tensor hessian(const BlockFunction& objective, const Blocks& x, const Shape& columns) {
  Table table(columns, columns);
  for (std::size_t row = 0; row < element_count(columns); ++row) {
    table.set_row(row, hvp(objective, x, unit_vector(x, row)));
  }
  return table.tensor(x);
}

}  // namespace switchback::detail
