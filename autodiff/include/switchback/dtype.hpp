#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace switchback {

/// A tensor's element type. Mixing two types gives the later one.
enum class DType : std::uint8_t { boolean, int64, float32, float64 };

/// The C++ types that tensors store.
template <class T>
concept Element = std::same_as<T, bool> || std::same_as<T, std::int64_t> ||
                  std::same_as<T, float> || std::same_as<T, double>;

template <class T>
concept Number = std::is_arithmetic_v<T>;

/// The element type that holds values of the C++ type T.
template <Number T>
using ElementFor =
    std::conditional_t<Element<T>, T, std::conditional_t<std::integral<T>, std::int64_t, double>>;

template <Element T>
inline constexpr DType dtype_of = std::same_as<T, double>  ? DType::float64
                                  : std::same_as<T, float> ? DType::float32
                                  : std::same_as<T, bool>  ? DType::boolean
                                                           : DType::int64;

/// Calls `function` with a zero of the C++ type that `dtype` stands for.
template <class Function>
constexpr decltype(auto) with_element_type(DType dtype, Function&& function) {
  switch (dtype) {
    case DType::boolean:
      return function(bool{});
    case DType::int64:
      return function(std::int64_t{});
    case DType::float32:
      return function(float{});
    default:
      return function(double{});
  }
}

constexpr bool is_floating(DType dtype) {
  return dtype >= DType::float32;
}

constexpr std::size_t element_bytes(DType dtype) {
  return with_element_type(dtype, [](auto zero) { return sizeof(zero); });
}

constexpr std::string_view to_string(DType dtype) {
  switch (dtype) {
    case DType::boolean:
      return "bool";
    case DType::int64:
      return "int64";
    case DType::float32:
      return "float32";
    default:
      return "float64";
  }
}

}  // namespace switchback
