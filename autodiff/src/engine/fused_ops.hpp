// Pairs of operations that the engine runs as one. Each rounds as the pair does. ops/ defines them.
#pragma once

#include <span>

#include "engine/op.hpp"

namespace switchback::detail {

/// `fused` gives outer(inner(...), ...). It takes the inner operands, then the outer's other one.
struct Composition {
  const Op* outer;
  std::size_t position;  ///< of the inner result among the outer's operands
  const Op* inner;
  const Op* fused;
};

/// The elementwise pairs, best first.
std::span<const Composition> compositions();

/// The reduction that adds up the results of an elementwise `op` as it forms them, or null.
const Op* summed_form(const Op& op);

}  // namespace switchback::detail

namespace switchback::ops {

extern const Op add_square;      ///< c + x^2
extern const Op subtract_chain;  ///< c - chain(a, b)
extern const Op sum_of_squares;
extern const Op sum_of_chains;
extern const Op scatter_of_chains;  ///< (slopes, indices, an adjoint for each row)

extern const Op scaled_difference;   ///< (a - b) c
extern const Op divided_difference;  ///< (a - b) / c
extern const Op chained_difference;  ///< chain(c, a - b)
extern const Op sum_of_squared_differences;
extern const Op sum_of_chained_differences;

}  // namespace switchback::ops
