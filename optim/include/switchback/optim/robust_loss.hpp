// Losses that keep outliers from pulling a least-squares fit away.
#pragma once

#include <concepts>
#include <functional>
#include <switchback/tape/tensor.hpp>

namespace switchback {

/// `loss(s)` maps each squared residual s = r^2, element by element, to its term of the sum. It
/// must rise with s.
template <class L>
concept RobustLoss = requires(const L& loss, const Tensor& squares) {
  { loss(squares) } -> std::convertible_to<Tensor>;
};

// Each of these is about r^2 while |r| is well below its scale c, which is in the units of r.

/// r^2 up to c, and 2 c |r| - c^2 beyond.
struct HuberLoss {
  double scale = 1;

  Tensor operator()(const Tensor& squares) const;
};

/// 2 c^2 (sqrt(1 + r^2 / c^2) - 1), a smooth form of Huber's.
struct SoftL1Loss {
  double scale = 1;

  Tensor operator()(const Tensor& squares) const;
};

/// c^2 log(1 + r^2 / c^2). A far outlier has almost no pull, but the sum may have several minima.
struct CauchyLoss {
  double scale = 1;

  Tensor operator()(const Tensor& squares) const;
};

namespace detail {

/// Empty for plain squares.
using AnyLoss = std::function<Tensor(const Tensor& squares)>;

}  // namespace detail

}  // namespace switchback
