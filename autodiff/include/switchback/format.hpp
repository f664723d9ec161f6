// Every type of ours that has a `to_string` prints with fmt and with streams.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <iosfwd>
#include <string_view>
#include <switchback/dtype.hpp>
#include <switchback/shape.hpp>

namespace switchback {

class Params;
class Tensor;

/// Specialize as true for a type to print it through its `to_string`.
template <class T>
inline constexpr bool prints_as_text = false;

template <>
inline constexpr bool prints_as_text<DType> = true;
template <>
inline constexpr bool prints_as_text<Shape> = true;
template <>
inline constexpr bool prints_as_text<Tensor> = true;
template <>
inline constexpr bool prints_as_text<Params> = true;

template <class T>
concept Printable = prints_as_text<T>;

template <class Traits, Printable T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const T& value) {
  return stream << to_string(value);
}

}  // namespace switchback

template <switchback::Printable T>
struct fmt::formatter<T, char> : fmt::formatter<std::string_view> {
  template <class Context>
  auto format(const T& value, Context& context) const {
    using switchback::to_string;
    return fmt::formatter<std::string_view>::format(to_string(value), context);
  }
};
