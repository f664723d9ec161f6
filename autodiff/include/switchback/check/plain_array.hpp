// Other people's arrays, read and written element by element in row-major order.
#pragma once

#include <algorithm>
#include <concepts>
#include <iterator>
#include <span>
#include <switchback/tape/argument.hpp>
#include <type_traits>
#include <utility>

namespace switchback::detail {

template <class A>
concept EigenArray = requires(const A& array) {
  typename A::PlainObject;
  array.eval().coeff(array.rows(), array.cols());
};

template <class A>
concept Subscripted = requires(const A& array) { array[std::size(array)]; };

/// Anything else with a size, and with `[]` or `data()`.
template <class A>
concept Sequence = !EigenArray<A> && !XtensorExpression<A> && !std::same_as<A, Tensor> &&
                   (Subscripted<A> || requires(const A& array) { array.data()[array.size()]; });

template <class A>
decltype(auto) element_of(A& sequence, std::size_t index) {
  if constexpr (Subscripted<std::remove_const_t<A>>) {
    return sequence[static_cast<decltype(std::size(sequence))>(index)];
  } else {
    return sequence.data()[index];
  }
}

template <Sequence A>
using ElementOf = std::remove_cvref_t<decltype(element_of(std::declval<const A&>(), 0))>;

template <class A>
concept HoldsDoubles =
    std::ranges::contiguous_range<A> && std::same_as<std::ranges::range_value_t<A>, double>;

/// Throws ShapeError unless a row of a nested sequence is like the first.
void require_even_rows(const Shape& first, const Shape& row);

template <class A>
Shape shape_of(const A& array) {
  if constexpr (std::same_as<A, Tensor> || XtensorExpression<A>) {
    return Shape(array.shape());
  } else if constexpr (EigenArray<A>) {
    const auto rows = static_cast<std::size_t>(array.rows());
    const auto columns = static_cast<std::size_t>(array.cols());
    return A::IsVectorAtCompileTime || columns == 1 ? Shape{rows * columns} : Shape{rows, columns};
  } else if constexpr (Sequence<A>) {
    Shape shape{static_cast<std::size_t>(std::size(array))};
    if constexpr (!Number<ElementOf<A>>) {
      const Shape first = shape[0] == 0 ? Shape{} : shape_of(element_of(array, 0));
      for (std::size_t i = 1; i < shape[0]; ++i) {
        require_even_rows(first, shape_of(element_of(array, i)));
      }
      std::ranges::copy(first, std::back_inserter(shape));
    }
    return shape;
  } else {
    static_assert(Number<A> || std::same_as<A, Scalar>,
                  "the function must return a number, or an array or a vector of numbers");
    return {};
  }
}

/// Calls `visit` with the row and column of each element, in row-major order.
template <EigenArray A, class Visit>
void for_each_cell(const A& array, Visit visit) {
  for (decltype(array.rows()) row = 0; row < array.rows(); ++row) {
    for (decltype(array.cols()) column = 0; column < array.cols(); ++column) {
      visit(row, column);
    }
  }
}

/// `flat` has room for exactly the elements of `array`.
template <class A>
void read_elements(const A& array, std::span<double> flat) {
  if constexpr (std::same_as<A, Tensor> || std::same_as<A, Scalar>) {
    copy_elements(Tensor(array), flat.data());
  } else if constexpr (XtensorExpression<A>) {
    std::copy_n(array.template cbegin<xt::layout_type::row_major>(), flat.size(), flat.begin());
  } else if constexpr (EigenArray<A>) {
    const auto& plain = array.eval();
    auto next = flat.begin();
    for_each_cell(array, [&](auto row, auto column) { *next++ = plain.coeff(row, column); });
  } else if constexpr (HoldsDoubles<A>) {
    std::copy_n(std::ranges::data(array), flat.size(), flat.begin());
  } else if constexpr (Number<A>) {
    flat[0] = static_cast<double>(array);
  } else {
    const auto rows = static_cast<std::size_t>(std::size(array));
    const std::size_t width = Number<ElementOf<A>> || rows == 0 ? 1 : flat.size() / rows;
    for (std::size_t i = 0; i < rows; ++i) {
      read_elements(element_of(array, i), flat.subspan(i * width, width));
    }
  }
}

/// `array` already has as many elements as `flat`.
template <class A>
void write_elements(std::span<const double> flat, A& array) {
  if constexpr (XtensorExpression<A>) {
    std::copy(flat.begin(), flat.end(), array.template begin<xt::layout_type::row_major>());
  } else if constexpr (EigenArray<A>) {
    auto next = flat.begin();
    for_each_cell(array, [&](auto row, auto column) {
      array(row, column) = static_cast<A::Scalar>(*next++);
    });
  } else if constexpr (HoldsDoubles<A>) {
    std::ranges::copy(flat, std::ranges::data(array));
  } else if constexpr (Number<A>) {
    array = static_cast<A>(flat[0]);
  } else {
    for (std::size_t i = 0; i < flat.size(); ++i) {
      element_of(array, i) = static_cast<ElementOf<A>>(flat[i]);
    }
  }
}

/// A float64 copy.
template <class A>
Tensor plain_tensor(const A& array) {
  return Tensor::generate<double>(shape_of(array),
                                  [&](std::span<double> flat) { read_elements(array, flat); });
}

}  // namespace switchback::detail
