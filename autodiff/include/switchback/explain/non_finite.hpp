// Where a NaN or an infinity came from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <switchback/format.hpp>
#include <switchback/tape/derivatives.hpp>
#include <switchback/tape/label.hpp>
#include <vector>

namespace switchback {

struct NonFinite {
  enum class Source : std::uint8_t {
    input,     ///< the point or a constant already held it; `op` is the first to use it
    forward,   ///< `op` made it from finite inputs
    backward,  ///< the derivative of `op` made it from a finite adjoint
  };

  struct Input {
    std::string label;
    Tensor value;  ///< at `element` if `op` is elementwise, else whole
  };

  Source source = Source::input;
  std::string op{};
  /// Of the op's result or, if that has none, of the nearest labelled value computed from it.
  std::string label{};
  double value = 0;
  Shape element{};  ///< the first that is not finite, with an index for each axis
  std::vector<Input> inputs{};
  std::size_t operand = 0;  ///< unless `forward`: the input that it is in or meant for, from 0
};

std::string to_string(const NonFinite& found);

template <>
inline constexpr bool prints_as_text<NonFinite> = true;

namespace detail {
std::optional<NonFinite> find_non_finite(const BlockFunction& objective, const Params& point);
}  // namespace detail

/// The first operation, forward or backward, that made a NaN or an infinity which reaches the value
/// or the gradient of `objective` at `x`. Nothing if both are finite.
template <Point X, ObjectiveOf<X> F>
[[nodiscard]] std::optional<NonFinite> find_non_finite(F&& objective, const X& x) {
  return detail::find_non_finite(detail::on_blocks(objective, x), detail::named_blocks(x));
}

}  // namespace switchback
