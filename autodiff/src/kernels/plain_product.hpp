// Products and their first derivatives in plain double arithmetic, which may overflow or underflow.
//
// Each function says whether it met no NaN. None is inlined, so that its arithmetic cannot move
// past the caller's look at the floating-point flags.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "kernels/lines.hpp"
#include "kernels/product.hpp"

namespace switchback::detail {

/// Several chains of multiplications at once, since each step waits for the one before.
template <class T>
double product_of(const T* x, std::size_t length) {
  constexpr std::size_t chains = 16;
  double product = 1;
  std::size_t done = 0;
  if (length >= 2 * chains) {
    std::array<double, chains> partial{};
    partial.fill(1);
    for (; done + chains <= length; done += chains) {
      for (std::size_t c = 0; c < chains; ++c) {
        partial[c] *= x[done + c];
      }
    }
    product = std::accumulate(partial.begin(), partial.end(), 1.0, std::multiplies());
  }
  return std::accumulate(x + done, x + length, product, std::multiplies());
}

template <ProductKind Kind, class T, std::size_t Bundle>
[[gnu::noinline]] bool multiply_plainly(const Geometry& geometry, const Pointers& pointers) {
  auto* result = static_cast<T*>(pointers[0]);
  const auto* x = static_cast<const T*>(pointers[1]);
  for_each_bundle<Bundle>(geometry, [&](const Line& line, std::size_t count) {
    if constexpr (Kind == ProductKind::total && Bundle == 1) {
      result[line.number] = static_cast<T>(product_of(x + line.first, line.length));
    } else {
      std::array<double, Bundle> products;  // NOLINT(*-member-init): only some are used
      std::fill_n(products.begin(), count, 1);
      for (std::size_t i = 0; i < line.length; ++i) {
        for (std::size_t c = 0; c < count; ++c) {
          products[c] *= x[line[i] + c];
          if constexpr (Kind == ProductKind::running) {
            result[line[i] + c] = static_cast<T>(products[c]);
          }
        }
      }
      if constexpr (Kind == ProductKind::total) {
        std::copy_n(products.begin(), count, result + line.number);
      }
    }
  });
  return true;  // a NaN factor gives NaN in any arithmetic
}

/// The result first holds the product of the factors before each element.
template <ProductKind Kind, class T, std::size_t Bundle>
[[gnu::noinline]] bool pull_back_plainly(const Geometry& geometry, const Pointers& pointers) {
  auto* result = static_cast<T*>(pointers[0]);
  const auto* x = static_cast<const T*>(pointers[1]);
  const auto* adjoint = static_cast<const T*>(pointers[3]);
  bool has_nan = false;
  for_each_bundle<Bundle>(geometry, [&](const Line& line, std::size_t count) {
    std::array<double, Bundle> carried;  // NOLINT(*-member-init): only some are used
    std::fill_n(carried.begin(), count, 1);
    for (std::size_t i = 0; i < line.length; ++i) {
      for (std::size_t c = 0; c < count; ++c) {
        result[line[i] + c] = static_cast<T>(carried[c]);
        carried[c] *= x[line[i] + c];
      }
    }
    for (std::size_t c = 0; c < count; ++c) {
      carried[c] = Kind == ProductKind::total ? adjoint[line.number + c] : 0;
    }
    for (std::size_t i = line.length; i-- > 0;) {
      for (std::size_t c = 0; c < count; ++c) {
        const std::size_t at = line[i] + c;
        const double after = Kind == ProductKind::total ? carried[c] : carried[c] + adjoint[at];
        result[at] = static_cast<T>(result[at] * after);
        carried[c] = after * x[at];
      }
    }
    for (std::size_t c = 0; c < count; ++c) {
      has_nan = has_nan || std::isnan(carried[c]);
    }
  });
  return !has_nan;
}

}  // namespace switchback::detail
