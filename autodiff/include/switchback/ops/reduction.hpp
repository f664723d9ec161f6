// Reductions. Each takes one axis, a list of axes, or none for all. Negative axes count from the
// end.
#pragma once

#include <optional>
#include <switchback/ops/integers.hpp>
#include <switchback/tape/tensor.hpp>

namespace switchback {

/// The axes that a reduction runs over.
class Axes {
 public:
  template <std::convertible_to<Integers> T>
  Axes(const T& axes) : listed_(Integers(axes)) {}
  Axes(std::initializer_list<Integer> axes) : listed_(Integers(axes)) {}

  static Axes all() { return Axes(std::nullopt); }

  /// Empty for all axes.
  [[nodiscard]] const std::optional<Integers>& listed() const { return listed_; }

 private:
  explicit Axes(std::nullopt_t /*all*/) {}

  std::optional<Integers> listed_;
};

/// Whether the reduced axes stay, with extent 1, so that the result broadcasts against the input.
enum class Dims : bool { drop, keep };
inline constexpr Dims keep_dims = Dims::keep;

/// 0 over no elements. Bools are counted, as int64.
Tensor sum(Tensor x, const Axes& axes = Axes::all(), Dims dims = Dims::drop);

/// NaN over no elements.
Tensor mean(Tensor x, const Axes& axes = Axes::all(), Dims dims = Dims::drop);

/// Ties share the gradient equally. NaN if any element is. Throws over no elements.
Tensor amax(Tensor x, const Axes& axes = Axes::all(), Dims dims = Dims::drop);

/// The int64 index of the first maximum or NaN; over several axes, its row-major position in them.
Tensor argmax(Tensor x, const Axes& axes = Axes::all(), Dims dims = Dims::drop);

Tensor amin(Tensor x, const Axes& axes = Axes::all(), Dims dims = Dims::drop);
Tensor argmin(Tensor x, const Axes& axes = Axes::all(), Dims dims = Dims::drop);

/// Whether some element is nonzero, and whether every one is.
Tensor any(Tensor x, const Axes& axes = Axes::all(), Dims dims = Dims::drop);
Tensor all(Tensor x, const Axes& axes = Axes::all(), Dims dims = Dims::drop);

/// 1 over no elements. Partial products neither overflow nor underflow, here or in any derivative.
Tensor prod(Tensor x, const Axes& axes = Axes::all(), Dims dims = Dims::drop);

/// sqrt(sum(x^2)) without overflow or underflow. Its slope at the origin is 0.
Tensor norm(Tensor x, const Axes& axes = Axes::all(), Dims dims = Dims::drop);

/// sum((x - mean(x))^2) / (n - ddof). NaN over no elements.
Tensor variance(Tensor x, const Axes& axes = Axes::all(), Integer ddof = 0, Dims dims = Dims::drop);

/// The root of the variance. Its slope is 0 where all the elements are equal.
Tensor stddev(Tensor x, const Axes& axes = Axes::all(), Integer ddof = 0, Dims dims = Dims::drop);

inline Tensor variance(Tensor x, const Axes& axes, Dims dims) {
  return variance(std::move(x), axes, 0, dims);
}

inline Tensor stddev(Tensor x, const Axes& axes, Dims dims) {
  return stddev(std::move(x), axes, 0, dims);
}

/// log(sum(exp(x))) without overflow; -inf over no elements.
Tensor logsumexp(Tensor x, const Axes& axes = Axes::all(), Dims dims = Dims::drop);

}  // namespace switchback
