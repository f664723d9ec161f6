#pragma once

#include <cmath>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/selection.hpp>

namespace switchback {

/// x, moved into [low, high]. Where low > high it is high.
template <class X, class L, class H>
  requires OperandsOrNumbers<X, L, H>
auto clip(X&& x, L&& low, H&& high) {
  const auto moved = [&](const auto& from) {
    return detail::apply(ops::minimum, detail::apply(ops::maximum, from, low), high);
  };
  if constexpr (IsNumber<L> && IsNumber<H>) {
    if (std::islessgreater(low, high)) {
      return moved(x);
    }
  }
  // Between equal bounds x has no slope on either side, though it ties with both.
  const auto is_pinched = detail::apply(ops::logical_and, detail::apply(ops::equal, x, low),
                                        detail::apply(ops::equal, x, high));
  return moved(where(is_pinched, low, x));
}

}  // namespace switchback
