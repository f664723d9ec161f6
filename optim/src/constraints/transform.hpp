// Free coordinates for one constrained block: any values of them give a block that is allowed.
//
// Each map reaches the edge of its set quadratically, at a finite point. A minimum on the edge is
// then an ordinary minimum of the free problem. With exp or softmax it would lie at infinity,
// beyond a plateau on which a search can be stranded.
#pragma once

#include <functional>
#include <string_view>
#include <switchback/tape/constraint.hpp>
#include <switchback/tape/tensor.hpp>

namespace switchback::detail {

struct Transform {
  Tensor free_start;
  std::function<Tensor(const Tensor&)> to_natural;
};

/// Throws, naming the block, unless `start` lies strictly inside `constraint`.
Transform make_transform(std::string_view name, const Tensor& start, Constraint constraint);

}  // namespace switchback::detail
