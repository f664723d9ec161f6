#pragma once

#include <array>
#include <memory>
#include <string>
#include <switchback/ops/operand.hpp>
#include <switchback/tape/blocks.hpp>
#include <switchback/tape/xtensor.hpp>
#include <tuple>
#include <vector>

namespace switchback {

namespace detail {

template <class Adjoints>
std::vector<Tensor> as_tensors(Adjoints adjoints) {
  if constexpr (std::convertible_to<Adjoints, Tensor>) {
    return {Tensor(std::move(adjoints))};
  } else if constexpr (std::same_as<Adjoints, std::vector<Tensor>>) {
    return adjoints;
  } else {
    return std::apply([](auto&... each) { return std::vector<Tensor>{Tensor(each)...}; }, adjoints);
  }
}

}  // namespace detail

/// An operation whose value comes from outside code. See `custom_op`.
template <class ValueFunction, class Pullback>
class CustomOp {
 public:
  CustomOp(std::string name, ValueFunction value, Pullback pullback)
      : name_(std::move(name)),
        value_(std::move(value)),
        pullback_(std::make_shared<const Pullback>(std::move(pullback))) {}

  template <TensorLike... Inputs>
  Tensor operator()(const Inputs&... inputs) const {
    return call({Tensor(inputs)...}, std::index_sequence_for<Inputs...>());
  }

 private:
  template <std::size_t... I>
  [[nodiscard]] Tensor call(const std::vector<Tensor>& inputs,
                            std::index_sequence<I...> /*positions*/) const {
    // Named, since the value may be a lazy expression that refers to them.
    const std::array arrays{detach(inputs[I]).array()...};
    Tensor result = value_(arrays[I]...);
    return detail::record_custom(
        name_, inputs, std::move(result),
        [pullback = pullback_](const auto& adjoints, const auto& results, const auto& operands) {
          return detail::as_tensors((*pullback)(adjoints[0], results[0], operands[I]...));
        });
  }

  std::string name_;
  ValueFunction value_;
  std::shared_ptr<const Pullback> pullback_;  ///< shared with the tape, which may outlive this
};

/// A function of tensors with a derivative of your own.
///
/// `value(inputs...)` takes xt::xarray<double> and returns an array or a number; it runs at once.
/// `pullback(adjoint, result, inputs...)` takes Tensors and returns the adjoint of the input, or a
/// tuple with one for each. Written with tensor operations, it gives higher derivatives too. It
/// runs after the objective has returned, so it must capture the objective's locals by value.
template <class ValueFunction, class Pullback>
CustomOp<ValueFunction, Pullback> custom_op(std::string name, ValueFunction value,
                                            Pullback pullback) {
  return {std::move(name), std::move(value), std::move(pullback)};
}

}  // namespace switchback
