// Derivatives of functions with many outputs, and second derivatives.
//
// Such a function returns a Tensor, a Scalar or a std::vector<Scalar>. Arrays come back as Tensors
// where the point can carry a dependence on an outer recording, and as xt::xarray<double>
// otherwise.
#pragma once

#include <switchback/tape/blocks.hpp>
#include <switchback/tape/grad.hpp>
#include <vector>

namespace switchback {

namespace detail {

template <class Y>
Tensor as_tensor(const Y& value) {
  if constexpr (std::convertible_to<Y, Tensor>) {
    return value;
  } else {
    return Argument<Y>::blocks(value)[0];
  }
}

template <Point X, class F>
BlockFunction on_blocks(F& function, const X& like) {
  return [&](Blocks blocks) {
    auto argument = Argument<X>::seen(like, std::move(blocks));
    return as_tensor(function(argument));
  };
}

/// The blocks of `direction`, in the order of those of `x`.
template <Point X, Point V>
Blocks blocks_like(const X& x, const V& direction) {
  if constexpr (std::same_as<X, Params>) {
    static_assert(std::same_as<V, Params>,
                  "the direction for Params is Params with the same names");
    Blocks blocks;
    for (const auto& block : x) {
      blocks.push_back(direction[block.name]);
    }
    return blocks;
  } else {
    return Argument<V>::blocks(direction);
  }
}

/// Params count as one vector: block after block, each in row-major order.
template <Point X>
Shape shape_of_point(const Blocks& blocks) {
  std::size_t size = 0;
  for (const Tensor& block : blocks) {
    size += block.size();
  }
  return std::same_as<X, Params> ? Shape{size} : blocks[0].shape();
}

template <Point X>
auto array_for(Tensor result) {
  if constexpr (std::same_as<typename Argument<X>::Value, double>) {
    return result.array();
  } else {
    return result;
  }
}

}  // namespace detail

/// v' J: the gradient of the outputs of `function`, each weighted by its element of `v`.
template <Point X, class F, class V>
ResultFor<X> vjp(F&& function, const X& x, const V& v) {
  return Argument<X>::result(
      x, detail::vjp(detail::on_blocks(function, x), Argument<X>::blocks(x), detail::as_tensor(v)));
}

/// J v: how the outputs of `function` change as `x` moves along `v`.
template <Point X, class F, Point V>
auto jvp(F&& function, const X& x, const V& v) {
  return detail::array_for<X>(detail::jvp(detail::on_blocks(function, x), Argument<X>::blocks(x),
                                          detail::blocks_like(x, v)));
}

/// The axes of the outputs, then those of `x`. It goes by rows or by columns, whichever is cheaper.
template <Point X, class F>
auto jacobian(F&& function, const X& x) {
  const detail::Blocks blocks = Argument<X>::blocks(x);
  return detail::array_for<X>(
      detail::jacobian(detail::on_blocks(function, x), blocks, detail::shape_of_point<X>(blocks)));
}

/// H v, without forming the Hessian H.
template <Point X, ObjectiveOf<X> F, Point V>
ResultFor<X> hvp(F&& objective, const X& x, const V& v) {
  using Seen = Argument<X>::Seen;
  constexpr bool sees_tensors = std::same_as<Seen, Tensor> || std::same_as<Seen, Params>;
  constexpr auto product = sees_tensors ? detail::hvp : detail::hvp_of_scalars;
  return Argument<X>::result(x, product(detail::on_blocks(objective, x), Argument<X>::blocks(x),
                                        detail::blocks_like(x, v)));
}

/// The second derivatives, with the axes of `x` twice.
template <Point X, ObjectiveOf<X> F>
auto hessian(F&& objective, const X& x) {
  const detail::Blocks blocks = Argument<X>::blocks(x);
  return detail::array_for<X>(
      detail::hessian(detail::on_blocks(objective, x), blocks, detail::shape_of_point<X>(blocks)));
}

}  // namespace switchback
