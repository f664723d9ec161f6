// Well-behaved matrices, and assertions for linear algebra.
#pragma once

#include "support/tensors.hpp"

namespace support {

/// Swaps the last two axes.
inline Tensor turned(const Tensor& matrices) {
  return sb::einsum("...ij->...ji", matrices);
}

/// Random, with a diagonal that outweighs the rest.
inline Tensor dominant(const Shape& shape) {
  const auto n = static_cast<double>(shape.back());
  return (sb::Random(7).uniform(shape) - 0.5) * (2 / n) + 2 * sb::eye(shape.back());
}

inline Tensor positive_definite(const Shape& shape) {
  return (dominant(shape) + turned(dominant(shape))) / 2;
}

/// A positive definite 3 by 3 matrix from the blocks of an OpExample, with eigenvalues far apart.
inline Tensor example_matrix(const Params& p) {
  const Tensor spread = cast(sb::diag(Array{1, 2, 3}), p["a"].dtype());
  return matmul(p["a"] * p["b"], transpose(p["a"])) / 20 + spread * mean(p["c"]);
}

inline Verdict is_all_nan(const Tensor& got) {
  return same(got, broadcast(Tensor(not_a_number), got.shape()));
}

/// Like `refuses`, for the kind of error that makes an optimizer reject a trial.
template <class Call>
Verdict rejects(Call call, std::initializer_list<std::string_view> words) {
  try {
    static_cast<void>(call());
  } catch (const sb::DomainError&) {
    return refuses(call, words);
  }
  return failure("nothing was thrown");
}

}  // namespace support
