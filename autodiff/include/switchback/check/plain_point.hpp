// The point of a function that is called on the caller's own type, with no tape.
#pragma once

#include <switchback/check/plain_array.hpp>
#include <switchback/tape/block_layout.hpp>
#include <switchback/tape/recording.hpp>
#include <vector>

namespace switchback {

namespace detail {

template <class X>
concept OwnType = std::same_as<X, Tensor> || std::same_as<X, Params>;

template <class X>
concept FloatingSequence = Sequence<X> && std::floating_point<ElementOf<X>>;

/// A sequence whose copy would not own its elements.
template <class X>
concept Borrowed = FloatingSequence<X> && (std::is_array_v<X> || std::ranges::borrowed_range<X>);

}  // namespace detail

/// A number; an xtensor or Eigen array; any other vector of float or double; a Tensor; or Params.
template <class X>
concept PlainPoint = Number<X> || XtensorExpression<X> || detail::EigenArray<X> ||
                     detail::FloatingSequence<X> || detail::OwnType<X>;

namespace detail {

/// Throws if two arrays share their elements.
void require_own_elements(const void* original, const void* copy, std::size_t size);

/// A copy that can be written without touching the caller's memory.
template <PlainPoint X>
auto owned_copy(const X& point) {
  if constexpr (std::integral<X>) {
    return static_cast<double>(point);
  } else if constexpr (XtensorExpression<X>) {
    return typename ContainerFor<X>::type(point);
  } else if constexpr (EigenArray<X>) {
    static_assert(std::floating_point<typename X::Scalar>, "the point must be of float or double");
    return typename X::PlainObject(point);
  } else if constexpr (Borrowed<X>) {
    return std::vector<ElementOf<X>>(std::begin(point), std::end(point));
  } else {
    X copy = point;
    if constexpr (Sequence<X> && requires { copy.data(); }) {
      require_own_elements(point.data(), copy.data(), static_cast<std::size_t>(point.size()));
    }
    return copy;
  }
}

}  // namespace detail

/// The type of a gradient or a minimizer for a plain point: X, or a container in place of a view.
template <PlainPoint X>
using PlainResultFor = decltype(detail::owned_copy(std::declval<const X&>()));

namespace detail {

template <class A>
constexpr bool holds_floats() {
  if constexpr (Number<A>) {
    return std::same_as<A, float>;
  } else if constexpr (Sequence<A>) {
    return std::same_as<ElementOf<A>, float>;
  } else {
    return std::same_as<typename A::value_type, float>;
  }
}

/// The blocks of a plain point, with their names and types.
template <PlainPoint X>
Params plain_blocks(const X& point) {
  if constexpr (OwnType<X>) {
    return named_blocks(point);
  } else if constexpr (holds_floats<X>()) {
    return {{"x", Tensor(plain_tensor(point).template array<float>())}};
  } else {
    return {{"x", plain_tensor(point)}};
  }
}

/// Throws ShapeError unless a `gradient` has the shape of its `point`, or both are one number.
void require_gradient_shape(const Shape& gradient, const Shape& point,
                            std::string_view block = "x");
/// Throws ShapeError unless the names and shapes are those of `point`.
void read_gradient_blocks(const Params& gradient, const Params& point, std::span<double> flat);

/// The one number that a plain function returned.
template <class Y>
double plain_number(const Y& value) {
  if constexpr (Number<Y>) {
    return static_cast<double>(value);
  } else {
    const Tensor tensor = plain_tensor(value);
    require_one_number(tensor);
    return tensor.item();
  }
}

/// The `copy` of an X, in the form of an X.
template <class X>
decltype(auto) as_passed(PlainResultFor<X>& copy) {
  if constexpr (std::is_array_v<X>) {
    return copy.data();
  } else if constexpr (Borrowed<X>) {
    return std::span<ElementOf<X>, decltype(std::span(std::declval<X&>()))::extent>(copy);
  } else {
    return copy;
  }
}

template <class X>
using Passed = decltype(as_passed<X>(std::declval<PlainResultFor<X>&>()))&;

template <class F, class X, class... More>
concept TakesOwnType = std::invocable<F&, Passed<X>, More&...>;

template <class F, class X, class... More>
concept TakesPoint =
    TakesOwnType<F, X, More...> || requires(F& function, PlainResultFor<X>& point, More&... more) {
      function(point.data(), more...);
    };

/// Converts between flat vectors and points like the caller's, which it never writes.
template <PlainPoint X>
class Plain {
 public:
  using Owned = PlainResultFor<X>;

  explicit Plain(const X& like)
      : like_(owned_copy(like)),
        input_(like_),
        output_(like_),
        blocks_(plain_blocks(like_)),
        layout_(blocks_.values()) {}

  [[nodiscard]] const Params& blocks() const { return blocks_; }
  [[nodiscard]] const BlockLayout& layout() const { return layout_; }

  [[nodiscard]] std::vector<double> start() const {
    std::vector<double> x(layout_.size());
    layout_.flatten(blocks_.values(), x);
    return x;
  }

  [[nodiscard]] Owned restore(std::span<const double> x) const {
    Owned point = like_;
    write(x, point);
    return point;
  }

  /// `function(x, more...)`, or `function(x.data(), more...)`. A lazy result is valid until the
  /// next call.
  template <class F, class... More>
  auto call(F& function, std::span<const double> x, More&&... more) {
    write(x, input_);
    if constexpr (TakesOwnType<F, X, More...>) {
      auto&& argument = as_passed<X>(input_);
      return function(argument, more...);
    } else {
      static_assert(TakesPoint<F, X, More...>,
                    "the function must take the point's own type, or a pointer to its elements");
      return function(input_.data(), more...);
    }
  }

  /// `function(x, more..., out)`, where `out` is `output()`, set to zeros, or a pointer to it or
  /// to its elements.
  template <class F, class... More>
  auto call_with_output(F& function, std::span<const double> x, const More&... more) {
    clear_output();
    if constexpr (TakesPoint<F, X, const More..., Passed<X>>) {
      return call(function, x, more..., as_passed<X>(output_));
    } else if constexpr (TakesPoint<F, X, const More..., Owned*>) {
      return call(function, x, more..., &output_);
    } else {
      return call(function, x, more..., output_.data());
    }
  }

  [[nodiscard]] const Owned& output() const { return output_; }

  template <class G>
  void read_gradient(const G& gradient, std::span<double> flat) const {
    if constexpr (std::same_as<G, Params>) {
      read_gradient_blocks(gradient, blocks_, flat);
    } else {
      static_assert(!std::same_as<X, Params>, "the gradient at Params is Params");
      require_gradient_shape(shape_of(gradient), shape());
      read_elements(gradient, flat);
    }
  }

 private:
  [[nodiscard]] const Shape& shape() const { return layout_.blocks()[0].shape; }

  void clear_output() {
    if constexpr (std::ranges::output_range<Owned, double>) {
      if (shape_of(output_) == shape()) {
        std::ranges::fill(output_, 0);
        return;
      }
    }
    write(std::vector<double>(layout_.size()), output_);
  }

  void write(std::span<const double> flat, Owned& point) const {
    if constexpr (OwnType<X>) {
      point = Argument<X>::result(like_, layout_.split(flat));
    } else {
      if (shape_of(point) != shape()) {  // a function resized its argument
        point = like_;
      }
      write_elements(flat, point);
    }
  }

  Owned like_;
  Owned input_;
  Owned output_;
  Params blocks_;
  BlockLayout layout_;
};

}  // namespace detail

}  // namespace switchback
