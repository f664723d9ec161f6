// Tensors to and from xtensor. Only this header includes it.
#pragma once

#include <algorithm>
#include <memory>
#include <switchback/tape/tensor.hpp>

#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/generators/xbuilder.hpp>
#include <xtensor/views/xview.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xarray.hpp>
#include <xtensor/xbuilder.hpp>
#include <xtensor/xtensor.hpp>
#include <xtensor/xview.hpp>
#endif

namespace switchback {

namespace detail {

/// xt::xarray<double>, whatever defaults a program gives xtensor. What most programs would
/// instantiate for it is compiled in the library instead.
using Doubles =
    xt::xarray_container<xt::uvector<double, std::allocator<double>>, xt::layout_type::row_major,
                         xt::svector<std::size_t, 4, std::allocator<std::size_t>, true>>;

/// Whether E is an array that owns row-major elements.
template <class E>
inline constexpr bool owns_rows = false;

template <class T>
inline constexpr bool owns_rows<
    xt::xarray_container<xt::uvector<T, XTENSOR_DEFAULT_ALLOCATOR(T)>, xt::layout_type::row_major,
                         typename xt::xarray<T>::shape_type>> = true;

template <class T, std::size_t Rank>
inline constexpr bool owns_rows<xt::xtensor_container<xt::uvector<T, XTENSOR_DEFAULT_ALLOCATOR(T)>,
                                                      Rank, xt::layout_type::row_major>> = true;

/// Copies the elements of `tensor`, converted, in row-major order.
template <Number T>
void copy_elements(const Tensor& tensor, T* destination) {
  with_element_type(tensor.dtype(), [&]<class Stored>(Stored) {
    const auto elements = tensor.elements<Stored>();
    std::copy(elements.begin(), elements.end(), destination);
  });
}

/// These are compiled in the library.
void copy_elements(const Tensor& tensor, double* destination);
void copy_elements(const Tensor& tensor, float* destination);

}  // namespace detail

template <XtensorExpression E>
Tensor::Tensor(E&& expression) {  // NOLINT(bugprone-forwarding-reference-overload)
  using Source = std::remove_cvref_t<E>;
  using Value = std::remove_cv_t<typename Source::value_type>;
  using Stored = ElementFor<Value>;
  Shape shape(expression.shape());
  if constexpr (detail::owns_rows<E> && Element<Value>) {
    const auto owner = std::make_shared<Source>(std::forward<E>(expression));
    *this = adopt(dtype_of<Stored>, std::move(shape), {owner, owner->data()});
  } else {
    *this = generate<Stored>(std::move(shape), [&](std::span<Stored> elements) {
      if constexpr (detail::owns_rows<Source>) {
        std::copy_n(expression.data(), elements.size(), elements.data());
      } else {
        std::copy_n(expression.template cbegin<xt::layout_type::row_major>(), elements.size(),
                    elements.data());
      }
    });
  }
}

extern template Tensor::Tensor(detail::Doubles&&);
extern template Tensor::Tensor(detail::Doubles&);
extern template Tensor::Tensor(const detail::Doubles&);

template <Number T>
auto Tensor::array() const {
  auto result = xt::xarray<T, xt::layout_type::row_major>::from_shape(shape());
  detail::copy_elements(*this, result.data());
  return result;
}

}  // namespace switchback
