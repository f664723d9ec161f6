// Every type of ours that has a `to_string` prints with fmt and with streams.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <concepts>
#include <iosfwd>
#include <string_view>
#include <switchback/dtype.hpp>
#include <switchback/shape.hpp>
#include <switchback/tape/scalar.hpp>
#include <switchback/tape/tensor.hpp>

namespace switchback {

class Params;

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

template <class Traits, std::same_as<Scalar> T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, T value) {
  return stream << detach(value).item();
}

template <class Traits>
std::basic_istream<char, Traits>& operator>>(std::basic_istream<char, Traits>& stream,
                                             Scalar& value) {
  if (double number = 0; stream >> number) {
    value = number;
  }
  return stream;
}

namespace detail {

// These are compiled in the library, to spare each program's compiler.
const char* parse_text_format(fmt::formatter<std::string_view>& formatter,
                              fmt::format_parse_context& context);
fmt::appender write_text(const fmt::formatter<std::string_view>& formatter, std::string_view text,
                         fmt::format_context& context);

}  // namespace detail

}  // namespace switchback

template <>
struct fmt::formatter<switchback::Scalar, char> : fmt::formatter<double> {
  template <class Context>
  auto format(switchback::Scalar value, Context& context) const {
    return fmt::formatter<double>::format(detach(value).item(), context);
  }
};

template <switchback::Printable T>
struct fmt::is_range<T, char> : std::false_type {};

template <switchback::Printable T>
struct fmt::formatter<T, char> : fmt::formatter<std::string_view> {
  constexpr const char* parse(fmt::format_parse_context& context) {
    if consteval {
      return fmt::formatter<std::string_view>::parse(context);
    } else {
      return switchback::detail::parse_text_format(*this, context);
    }
  }

  template <class Context>
  auto format(const T& value, Context& context) const {
    using switchback::to_string;
    if constexpr (std::same_as<Context, fmt::format_context>) {
      return switchback::detail::write_text(*this, to_string(value), context);
    } else {
      return fmt::formatter<std::string_view>::format(to_string(value), context);
    }
  }
};

/// A format such as {:.3f} applies to each element.
template <>
struct fmt::formatter<switchback::Tensor, char> {
  constexpr auto parse(fmt::format_parse_context& context) {
    const auto* end = std::ranges::find(context, '}');
    number_format_ = std::string_view(context.begin(), end);
    return end;
  }

  template <class Context>
  auto format(const switchback::Tensor& tensor, Context& context) const {
    return fmt::format_to(context.out(), "{}", switchback::to_string(tensor, number_format_));
  }

 private:
  std::string_view number_format_;
};
