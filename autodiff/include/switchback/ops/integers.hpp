#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <switchback/small_vector.hpp>
#include <utility>

namespace switchback {

/// Any C++ integer, so that one braced list may mix `int` and `std::size_t`.
struct Integer {
  template <std::integral T>
  constexpr Integer(T number)
      : value(std::in_range<std::int64_t>(+number) ? static_cast<std::int64_t>(number)
                                                   : INT64_MAX) {}

  std::int64_t value;
};

/// Axes or extents: one integer, a braced list, or a container.
struct Integers : SmallVector<std::int64_t> {
  template <std::integral T>
  Integers(T number) {
    push_back(Integer(number).value);
  }

  Integers(std::initializer_list<Integer> numbers) {
    for (const Integer number : numbers) {
      push_back(number.value);
    }
  }

  template <class Range>
    requires std::integral<typename Range::value_type>
  Integers(const Range& numbers) {
    for (const Integer number : numbers) {
      push_back(number.value);
    }
  }
};

}  // namespace switchback
