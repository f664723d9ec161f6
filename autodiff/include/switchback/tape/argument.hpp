// How a caller's point becomes tensors, and how results return in the caller's type.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <string>
#include <switchback/tape/params.hpp>
#include <switchback/tape/scalar.hpp>
#include <switchback/tape/xtensor.hpp>
#include <vector>

namespace switchback {

/// Specialized for each type X that an objective can be differentiated at:
///
///     Seen      what the objective receives
///     Result    the type of a gradient or a minimizer
///     Value     the type of the objective's value
///     blocks    splits a point into tensors
///     seen, result, value    put tensors together again, in the form of the point `like`
///     name      what to call a block in a message
template <class X>
struct Argument;

template <class X>
concept Point = requires { typename Argument<X>::Seen; };

template <Point X>
using ResultFor = Argument<X>::Result;

namespace detail {

template <class X>
struct OneBlock {
  using Seen = Tensor;

  static std::vector<Tensor> blocks(const X& point);
  static Tensor seen(const X& /*like*/, std::vector<Tensor> blocks) { return std::move(blocks[0]); }
  static std::string name(const X& /*like*/, std::size_t /*block*/) { return "x"; }
};

template <class X>
std::vector<Tensor> OneBlock<X>::blocks(const X& point) {
  return {Tensor(point)};
}

/// An array in the shape of `like`, with the elements of `tensor`.
template <class Array>
Array array_like(const Array& like, const Tensor& tensor) {
  Array array = Array::from_shape(like.shape());
  copy_elements(tensor, array.data());
  return array;
}

/// A container that owns floating-point elements, such as xarray, xtensor and xtensor_fixed.
template <class X>
concept FloatingContainer =
    std::floating_point<typename X::value_type> && std::same_as<X, typename X::temporary_type>;

template <class X>
struct ContainerFor {
  using type =
      xt::xarray<std::conditional_t<std::same_as<typename X::value_type, float>, float, double>>;
};

template <FloatingContainer X>
struct ContainerFor<X> {
  using type = X;
};

}  // namespace detail

template <>
struct Argument<Tensor> : detail::OneBlock<Tensor> {
  using Result = Tensor;
  using Value = Tensor;

  static Tensor result(const Tensor& like, std::vector<Tensor> blocks) {
    return seen(like, std::move(blocks));
  }
  static Tensor value(Tensor value) { return value; }
};

template <XtensorExpression X>
struct Argument<X> : detail::OneBlock<X> {
  using Result = detail::ContainerFor<X>::type;
  using Value = double;

  static Result result(const X& like, const std::vector<Tensor>& blocks) {
    if constexpr (std::same_as<X, Result> && detail::owns_rows<X>) {
      return detail::array_like(like, blocks[0]);
    } else {
      return Result(blocks[0].template array<typename Result::value_type>());
    }
  }
  static double value(const Tensor& value) { return value.item(); }
};

template <class X>
  requires std::same_as<X, Scalar> || Number<X>
struct Argument<X> : detail::OneBlock<X> {
  using Seen = Scalar;
  using Result = std::conditional_t<std::integral<X>, double, X>;
  using Value = std::conditional_t<Number<X>, double, Scalar>;

  static std::vector<Tensor> blocks(X point) { return {Tensor(Scalar(point))}; }
  static Scalar seen(X /*like*/, const std::vector<Tensor>& blocks) { return blocks[0]; }
  static Result result(X like, const std::vector<Tensor>& blocks) {
    return Result(seen(like, blocks));
  }
  static Value value(const Tensor& value) { return Value(Scalar(value)); }
};

template <class T>
  requires std::same_as<T, Scalar> || std::floating_point<T>
struct Argument<std::vector<T>> : detail::OneBlock<std::vector<T>> {
  using Seen = std::vector<Scalar>;
  using Result = std::vector<T>;
  using Value = Argument<T>::Value;

  static std::vector<Tensor> blocks(const Result& point) {
    if constexpr (std::same_as<T, Scalar>) {
      return {stack(point)};
    } else {
      const auto copy = [&](std::span<double> all) { std::ranges::copy(point, all.begin()); };
      return {Tensor::generate<double>({point.size()}, copy)};
    }
  }
  static Seen seen(const Result& /*like*/, const std::vector<Tensor>& blocks) {
    return scalars(blocks[0]);
  }
  static Result result(const Result& like, const std::vector<Tensor>& blocks) {
    const Seen elements = seen(like, blocks);
    return Result(elements.begin(), elements.end());
  }
  static Value value(const Tensor& value) { return Argument<T>::value(value); }
};

template <class T, std::size_t Size>
  requires std::same_as<T, Scalar> || std::floating_point<T>
struct Argument<std::array<T, Size>> : detail::OneBlock<std::array<T, Size>> {
  using Seen = std::array<Scalar, Size>;
  using Result = std::array<T, Size>;
  using Value = Argument<T>::Value;

  static std::vector<Tensor> blocks(const Result& point) {
    return {stack(std::vector<Scalar>(point.begin(), point.end()))};
  }
  static Seen seen(const Result& /*like*/, const std::vector<Tensor>& blocks) {
    return elements<Scalar>(blocks[0]);
  }
  static Result result(const Result& /*like*/, const std::vector<Tensor>& blocks) {
    return elements<T>(blocks[0]);
  }
  static Value value(const Tensor& value) { return Argument<T>::value(value); }

 private:
  template <class U>
  static std::array<U, Size> elements(const Tensor& block) {
    std::array<U, Size> array{};
    std::ranges::transform(scalars(block), array.begin(), [](Scalar x) { return U(x); });
    return array;
  }
};

template <>
struct Argument<Params> {
  using Seen = Params;
  using Result = Params;
  using Value = double;

  static std::vector<Tensor> blocks(const Params& point) { return point.values(); }
  static Params seen(const Params& like, std::vector<Tensor> blocks) {
    return like.with_values(std::move(blocks));
  }
  static Params result(const Params& like, std::vector<Tensor> blocks) {
    return like.with_values(std::move(blocks));
  }
  static double value(const Tensor& value) { return value.item(); }
  static std::string name(const Params& like, std::size_t block) {
    return like.begin()[static_cast<std::ptrdiff_t>(block)].name;
  }
};

namespace detail {

/// Any point as Params, under the names that messages use.
template <Point X>
Params named_blocks(const X& point) {
  Params named;
  for (Tensor& block : Argument<X>::blocks(point)) {
    named.add(Argument<X>::name(point, named.size()), std::move(block));
  }
  return named;
}

extern template struct OneBlock<Doubles>;
extern template Doubles array_like(const Doubles&, const Tensor&);
extern template Params named_blocks(const Doubles&);
extern template Params named_blocks(const Params&);

}  // namespace detail

}  // namespace switchback
