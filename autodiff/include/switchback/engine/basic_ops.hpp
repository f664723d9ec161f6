// The operations whose algebra the engine knows. ops/ defines them.
#pragma once

namespace switchback {

struct Op;

namespace ops {
extern const Op add;
extern const Op subtract;
extern const Op multiply;
extern const Op negate;
extern const Op chain;
extern const Op square;
extern const Op broadcast;
extern const Op sum;
extern const Op sum_of_products;
extern const Op sum_of_chains;
}  // namespace ops

}  // namespace switchback
