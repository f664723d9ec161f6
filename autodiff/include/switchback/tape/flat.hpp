// A point as one vector of doubles, which is how optimizers and the checker see it.
#pragma once

#include <span>
#include <string>
#include <switchback/tape/block_layout.hpp>
#include <switchback/tape/grad.hpp>
#include <vector>

namespace switchback {

/// Converts between points shaped like `like` and flat vectors, and calls objectives on those.
template <Point X>
class Flat {
 public:
  /// `like` must outlive this object.
  explicit Flat(const X& like)
      : like_(like), blocks_(Argument<X>::blocks(like)), layout_(blocks_) {}

  [[nodiscard]] const BlockLayout& layout() const { return layout_; }

  /// The elements of `like`.
  [[nodiscard]] std::vector<double> start() const {
    std::vector<double> x(layout_.size());
    layout_.flatten(blocks_, x);
    return x;
  }

  /// A flat point or gradient in the caller's type.
  [[nodiscard]] ResultFor<X> restore(std::span<const double> x) const {
    return Argument<X>::result(like_, layout_.split(x));
  }

  /// What to call an element in a message, as in "W(3, 4)".
  [[nodiscard]] std::string name(std::size_t index) const {
    return Argument<X>::name(like_, layout_.block_of(index)) + layout_.subscript(index);
  }

  template <ObjectiveOf<X> F>
  [[nodiscard]] double value(F&& objective, std::span<const double> x) const {
    const detail::Recording recording;  // with no variables: it only frees the nodes afterwards
    const Tensor result = detail::call_objective(objective, like_, layout_.split(x));
    detail::require_one_number(result);
    return result.item();
  }

  template <ObjectiveOf<X> F>
  [[nodiscard]] double value_and_grad(F&& objective, std::span<const double> x,
                                      std::span<double> gradient) const {
    const auto derivatives = detail::differentiate(objective, like_, layout_.split(x),
                                                   detail::Wanted::value_and_gradients);
    layout_.flatten(derivatives.gradients, gradient);
    return derivatives.value.item();
  }

 private:
  const X& like_;
  std::vector<Tensor> blocks_;
  BlockLayout layout_;
};

}  // namespace switchback
