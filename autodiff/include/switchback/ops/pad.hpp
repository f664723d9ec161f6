#pragma once

#include <cstdint>
#include <initializer_list>
#include <switchback/ops/integers.hpp>
#include <switchback/ops/operand.hpp>
#include <vector>

namespace switchback {

/// How many elements go before and after one axis.
struct PadWidth {
  PadWidth(Integer first, Integer second) : before(first), after(second) {}

  Integer before;
  Integer after;
};

/// `2` or `{1, 2}` for every axis, or `{{1, 2}, {0, 0}}` with a pair for each.
struct PadWidths {
  template <std::integral T>
  PadWidths(T width) : PadWidths(width, width) {}
  PadWidths(Integer before, Integer after) : pairs(1, PadWidth(before, after)) {}
  PadWidths(std::initializer_list<PadWidth> each) : pairs(each) {}
  PadWidths(std::vector<PadWidth> each) : pairs(std::move(each)) {}

  std::vector<PadWidth> pairs;
};

/// What goes before and after a b c.
enum class PadMode : std::uint8_t {
  edge,       ///< a a | a b c | c c
  reflect,    ///< c b | a b c | b a
  symmetric,  ///< b a | a b c | c b
  wrap,       ///< b c | a b c | a b
};

/// With zeros.
Tensor pad(Tensor x, const PadWidths& widths);

/// With one number.
Tensor pad(Tensor x, const PadWidths& widths, detail::Operand value);

Tensor pad(Tensor x, const PadWidths& widths, PadMode mode);

}  // namespace switchback
