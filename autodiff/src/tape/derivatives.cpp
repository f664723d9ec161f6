// Products with Jacobians and Hessians, in terms of the gradient.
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

/// Masks for slopes of zero are seldom needed, so they are kept for a second try.
Blocks again_if_nan(const std::function<Blocks()>& derivative) {
  Blocks result = derivative();
  if (!has_nan(result)) {
    return result;
  }
  const ZeroSlopesDeselect scope;
  return derivative();
}

}  // namespace

Blocks gradient(const BlockFunction& objective, const Blocks& x) {
  Recording recording;
  const Tensor result = objective(recording.watch(x));
  return recording.differentiate(result, Wanted::gradients).gradients;
}

bool has_nan(const Blocks& blocks) {
  return std::ranges::any_of(blocks, [](const Tensor& block) {
    if (const Node& node = node_of(block); node.level == 0 && node.dtype == DType::float64) {
      // Counting has no early exit, so it vectorizes.
      return std::ranges::count_if(block.elements<double>(),
                                   [](double x) { return std::isnan(x); }) != 0;
    }
    return block.size() != 0 && static_cast<bool>(isnan(amax(block)));
  });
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

}  // namespace switchback::detail
