// Pairs of operations that the engine runs as one. Each rounds as the pair does. ops/ defines them.
#pragma once

#include "engine/op.hpp"

namespace switchback::ops {

extern const Op sum_of_products;
extern const Op sum_of_chains;
extern const Op add_product;       ///< a + b c
extern const Op subtract_product;  ///< a - b c
extern const Op add_chain;         ///< a + chain(b, c)
extern const Op subtract_chain;    ///< a - chain(b, c)
extern const Op chain_product;     ///< chain(a b, c)
extern const Op triple_product;    ///< (a b) c
extern const Op double_chain;      ///< chain(chain(a, b), c)

}  // namespace switchback::ops
