#include <switchback/autodiff.hpp>
#include <switchback/densities/categorical.hpp>
#include <switchback/models/losses.hpp>

#include "models/shapes.hpp"

namespace switchback {
namespace {

Tensor residual(std::string_view name, const Tensor& prediction, const Tensor& target) {
  models::require_alike(name, prediction.shape(), target.shape());
  return target - prediction;
}

Tensor margin(std::string_view name, const Tensor& score, const Tensor& label) {
  models::require_alike(name, score.shape(), label.shape());
  const Tensor sign = where(label > 0, 1.0, where(isnan(label), NAN, -1.0));
  return score * cast(sign, is_floating(score.dtype()) ? score.dtype() : DType::float64);
}

}  // namespace

Tensor squared_loss(const Tensor& prediction, const Tensor& target) {
  return 0.5 * square(residual("squared_loss", prediction, target));
}

Tensor absolute_loss(const Tensor& prediction, const Tensor& target) {
  return abs(residual("absolute_loss", prediction, target));
}

Tensor huber_loss(const Tensor& prediction, const Tensor& target, double delta) {
  if (delta <= 0 || !std::isfinite(delta)) {
    throw Error(fmt::format("huber_loss: delta is {}. Give a positive, finite number.", delta));
  }
  const Tensor r = residual("huber_loss", prediction, target);
  return where(abs(r) <= delta, 0.5 * square(r), delta * (abs(r) - delta / 2));
}

Tensor quantile_loss(const Tensor& prediction, const Tensor& target, double q) {
  if (q < 0 || q > 1 || std::isnan(q)) {
    throw Error(fmt::format("quantile_loss: q is {}. Give a number from 0 to 1.", q));
  }
  const Tensor r = residual("quantile_loss", prediction, target);
  return maximum(q * r, (q - 1) * r);
}

Tensor hinge_loss(const Tensor& score, const Tensor& label) {
  return relu(1 - margin("hinge_loss", score, label));
}

Tensor logistic_loss(const Tensor& score, const Tensor& label) {
  return softplus(-margin("logistic_loss", score, label));
}

Tensor cross_entropy_loss(const Tensor& scores, const Tensor& labels) {
  Shape rows = scores.shape();
  if (!rows.empty()) {
    rows.erase(rows.size() - 1);
  }
  const bool has_classes = labels.dtype() == DType::int64 && labels.shape() == rows;
  if (scores.dimension() == 0 || (!has_classes && labels.shape() != scores.shape())) {
    throw Error(
        fmt::format("cross_entropy_loss: the labels are {} of the shape {}. Give int64 classes of "
                    "the shape {}, "
                    "or probabilities of the shape {}.",
                    labels.dtype(), labels.shape(), rows, scores.shape()));
  }
  if (has_classes) {
    return -categorical_logit_lpmf(labels, scores);
  }
  // A class of probability 0 may have the score -inf.
  return -sum(where(labels != 0, labels * log_softmax(scores), 0), -1);
}

}  // namespace switchback
