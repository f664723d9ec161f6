// The operations whose algebra the engine and Scalar know. ops/ defines them.
#pragma once

namespace switchback {

struct Op;

namespace ops {
extern const Op add;
extern const Op subtract;
extern const Op multiply;
extern const Op divide;
extern const Op negate;
extern const Op chain;
extern const Op square;
extern const Op broadcast;
extern const Op sum;
}  // namespace ops

}  // namespace switchback
