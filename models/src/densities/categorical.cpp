#include <fmt/format.h>

#include <switchback/densities/categorical.hpp>
#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/clip.hpp>
#include <switchback/ops/creation.hpp>
#include <switchback/ops/exponential.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/shape.hpp>
#include <switchback/ops/softmax.hpp>
#include <switchback/ops/view.hpp>

#include "densities/domain.hpp"

namespace switchback {
namespace {

void require_classes(std::string_view operation, const Tensor& y, const Tensor& table) {
  const Shape& shape = table.shape();
  if (shape.empty() || table.shape(-1) == 0 ||
      !broadcast_shapes(expand_dims(y, -1).shape(), shape)) {
    throw Error(fmt::format(
        "{}: y has the shape {} and the parameters {}. Their last axis must hold one or more "
        "classes, and their other axes must broadcast against y.",
        operation, to_string(y.shape()), to_string(shape)));
  }
}

/// The entry of each class in `y`, and -inf for what is not a class.
Tensor look_up(const Tensor& y, const Tensor& table) {
  const std::size_t classes = table.shape(-1);
  const Tensor row_starts = view(reshape(arange(table.size()), table.shape()), xt::ellipsis(), 0);
  const Tensor index = clip(cast<std::int64_t>(y), 0, classes - 1);
  const Tensor entry = reshape(table, {-1})[row_starts + index];
  return where(index == y, entry, where(isnan(y), detail::not_a_number, detail::impossible(entry)));
}

}  // namespace

Tensor categorical_lpmf(const Tensor& y, const Tensor& probabilities) {
  require_classes("categorical_lpmf", y, probabilities);
  const Tensor weights = detail::not_negative(probabilities);
  return look_up(y, log(weights) - log(sum(weights, -1, keep_dims)));
}

Tensor categorical_logit_lpmf(const Tensor& y, const Tensor& logits) {
  require_classes("categorical_logit_lpmf", y, logits);
  return look_up(y, log_softmax(logits));
}

}  // namespace switchback
